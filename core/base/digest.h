/* Telling whether two runs or ranks have the same data or settings. */
#ifndef ESF_BASE_DIGEST_H
#define ESF_BASE_DIGEST_H

#include "core/esfera/base.h"

/* Adds bytes to a digest. */
uint64_t esf_digest(uint64_t digest, const void *bytes, size_t count);

#endif
