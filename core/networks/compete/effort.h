/* What each effort spends. */
#ifndef ESF_COMPETE_EFFORT_H
#define ESF_COMPETE_EFFORT_H

#include "core/esfera/base.h"

typedef struct esf_effort {
    double spares;      /* units that the start adds, as a share of those asked for */
    size_t breaths;     /* how often it adds spares and joins them again; regions count as two */
    size_t steps;       /* that spares get to settle */
    size_t fewest_rows; /* in a batch */
    /* The start's last batches hold, for each unit, `sample` times the root of the table's rows
     * for each unit; but at most `passes` times the table. */
    double sample, passes;
    double tail; /* the share of the error in far rows at which spares are tried on them; half of it
                    is the share of idle units at which they are */
    double resting; /* epochs end at this gain; 0 for no epochs, unless they are asked for */
} esf_effort;

/* From 1 to 5. */
const esf_effort *esf_effort_of(size_t level);

/* How many units the start may use. The tally and the codes need room for them. */
size_t esf_units_with_spares(size_t units, const esf_effort *effort);

#endif
