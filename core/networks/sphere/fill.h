/* Filling in the missing cells of a sample. */
#ifndef ESF_SPHERE_FILL_H
#define ESF_SPHERE_FILL_H

#include "core/base/random.h"

/* Each missing cell is copied from a similar row. A mean would pile the incomplete rows up on a
 * plane, and that would become a class. */
esf_status esf_fill_missing(float *rows, size_t n, size_t d, esf_random *random,
                            const esf_context *context);

#endif
