#ifndef ESF_VALIDATE_SHAPE_H
#define ESF_VALIDATE_SHAPE_H

#include <stddef.h>

/* n rows against k prototypes (or units, or outputs) in d columns. */
typedef struct esf_dims {
    size_t n, k, d;
} esf_dims;

#endif
