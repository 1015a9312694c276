/* A rough k-means of a screen's codes. Its quality sways only the speed of a search. */
#ifndef ESF_SEARCH_GROUPING_H
#define ESF_SEARCH_GROUPING_H

#include "core/search/screen.h"

typedef struct esf_grouping {
    size_t count; /* none is empty; 0 if the codes show no structure worth using */
    float *centres;
    uint32_t *group_of_code, *size;
} esf_grouping;

/* At most `most` groups, in the plan's temporary memory. */
esf_grouping esf_group_codes(const esf_plan *plan, const esf_screen *screen, size_t most);

#endif
