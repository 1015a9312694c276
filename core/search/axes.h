/* The axes that a projection uses, with bounds on how far they are from being orthonormal. */
#ifndef ESF_SEARCH_AXES_H
#define ESF_SEARCH_AXES_H

#include "core/search/screen.h"

enum {
    ESF_AXES_STEP = 16,
    ESF_MOST_AXES = 128
};

typedef struct esf_axes {
    size_t count;      /* a multiple of the step; 0 if no projection is worth its cost */
    float *vectors;    /* count + 1 by columns, the last all zeros; in temporary memory */
    esf_packed packed; /* with no bias, so that an estimate is a negated coordinate */
    /* Coordinates computed from either are within this share of a vector's length of those on one
     * set of exactly orthonormal axes. */
    float error, packed_error;
} esf_axes;

/* As few as leave little of the codes out, and at most `most`. */
esf_axes esf_find_axes(const esf_plan *plan, const esf_screen *screen, size_t most);

#endif
