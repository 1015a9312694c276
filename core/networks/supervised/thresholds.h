/* Thresholds for rare classes, which least squares would never predict. */
#ifndef ESF_SUPERVISED_THRESHOLDS_H
#define ESF_SUPERVISED_THRESHOLDS_H

#include "core/networks/supervised/layers.h"

/* For one layer. Lowers a rare class's threshold where that clearly gets more rows right. */
esf_status esf_move_thresholds(const esf_layers *layers, float *weights,
                               const esf_examples *examples, const esf_context *context,
                               esf_arena *arena);

#endif
