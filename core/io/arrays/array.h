/* Binary arrays: NumPy's .npy and IDX. The first axis gives the rows; the others are flattened. */
#ifndef ESF_IO_ARRAYS_ARRAY_H
#define ESF_IO_ARRAYS_ARRAY_H

#include "core/data/table.h"
#include "core/io/source.h"

enum {
    ESF_MAX_AXES = 32,
    ESF_MAGIC_BYTES = 16 /* enough of a file to tell its format */
};

typedef struct esf_array_header {
    const char *format;
    size_t bytes; /* up to the first cell */
    esf_cell_type type;
    bool big_endian, fortran_order;
    size_t axes;
    size_t shape[ESF_MAX_AXES];
} esf_array_header;

bool esf_is_npy(const esf_source *source);
esf_status esf_read_npy_header(esf_source *source, esf_array_header *header);

bool esf_is_idx(const esf_source *source);
esf_status esf_read_idx_header(esf_source *source, esf_array_header *header);

/* *table is the caller's to free even if this fails. */
esf_status esf_read_array(esf_source *source, const esf_array_header *header, esf_table **table);

#endif
