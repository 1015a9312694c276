/* Whether threads should share the next of many short steps. On a busy machine, waiting for a
 * thread that has no core costs far more than the step. The choice changes no result. */
#ifndef ESF_SUPERVISED_PACE_H
#define ESF_SUPERVISED_PACE_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. Times are in seconds. */
typedef struct esf_pace {
    size_t steps;     /* counted until the first few have been timed */
    double row_alone; /* what a row takes one thread */
    double saved;     /* by sharing, lately */
    double alone_until;
} esf_pace;

bool esf_pace_shares(const esf_pace *pace, double now);
void esf_pace_record(esf_pace *pace, size_t rows, double start, double end);

#endif
