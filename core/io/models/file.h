/* What the writer and the reader of model files share. docs/formats.md gives the layout. */
#ifndef ESF_IO_MODELS_FILE_H
#define ESF_IO_MODELS_FILE_H

#include "core/esfera/results.h"

#define ESF_MODEL_FORMAT "esfera"

/* The scaling's tame ranges are tensors, which keeps the header of the widest table within its
 * limit. */
#define ESF_TAME_LOW "scaling.tame_low"
#define ESF_TAME_HIGH "scaling.tame_high"

enum {
    ESF_MODEL_FORMAT_VERSION = 2,          /* the newest; a model has the oldest that can hold it */
    ESF_MODEL_PREFIX_BYTES = 8,            /* the header's length, little-endian */
    ESF_MODEL_MAX_HEADER_BYTES = 100000000 /* the limit of the safetensors format */
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are stored as they lie");

#define ESF_MODEL_BLANK_CHECKSUM "0000000000000000"

/* Writes a whole file's checksum into its header, if that has a place for one. */
void esf_model_file_seal(void *bytes, size_t size);
bool esf_model_file_is_intact(const void *bytes, size_t size);

#endif
