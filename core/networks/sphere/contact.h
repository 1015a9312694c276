/* Whether two pieces really touch. Seen from aside, the halves of a ring make two humps. */
#ifndef ESF_SPHERE_CONTACT_H
#define ESF_SPHERE_CONTACT_H

#include "core/networks/sphere/pieces.h"

typedef struct esf_contact {
    double thinness;     /* of the fullest place on the cut, in standard errors */
    double straightness; /* that place's rows divided into those on the line between the means */
} esf_contact;

/* Examines the pair in hand at `places`, which has room for one more. `scratch` has room for one
 * number more than there are rows. */
esf_status esf_contact_examine(const esf_pieces *pieces, const esf_profile *profile, float *places,
                               size_t place_count, uint32_t *scratch, esf_contact *contact);

#endif
