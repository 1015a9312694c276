/* Whether a trained network's errors still follow a pattern, which better training would learn. */
#ifndef ESF_SUPERVISED_RESIDUALS_H
#define ESF_SUPERVISED_RESIDUALS_H

#include "core/networks/supervised/layers.h"
#include "core/networks/supervised/whitening.h"

/* Each pattern is a share of the target's variance, and 0 where chance could have made it. */
typedef struct esf_residuals {
    double linear;     /* what a linear function of the inputs would explain */
    double local;      /* what neighbouring rows have in common; only for hidden layers */
    double *by_column; /* the same for the neighbours along each column, or NULL */
    double most_by_column;
    double white_local; /* the same among whitened inputs */
    double narrow;      /* not of the errors: what the narrow inputs explain of the target itself */
    esf_whitening whitening; /* of no columns, if it would have cost too much */
} esf_residuals;

/* Looks at a sample of the training rows, whose cost stays well below `work` multiply-adds. The
 * whitening lies in the arena. */
esf_status esf_examine_residuals(const esf_layers *layers, float *weights,
                                 const esf_examples *examples, double work,
                                 const esf_context *context, esf_arena *arena,
                                 esf_residuals *residuals);

#endif
