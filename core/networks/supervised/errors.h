/* What each rule makes of a row's outputs: the loss, and the errors that it learns from. */
#ifndef ESF_SUPERVISED_ERRORS_H
#define ESF_SUPERVISED_ERRORS_H

#include "core/networks/supervised/layers.h"
#include "core/networks/supervised/score.h"

/* Replaces the outputs for this row of the dataset by their errors, each an output less what it
 * should be. A row whose loss is 0 has no gradient, and its errors are left undefined.
 *
 *   Perceptron        errors of the quantised outputs; the loss is 1 if there is any
 *   Adaline           errors of the linear outputs against -1 and +1; the mean of their squares
 *   back-propagation  softmax less 0 or 1; the cross-entropy above the tolerated one
 *   any regression    the error of the standardised value; its square */
esf_outcome esf_output_errors(const esf_layers *layers, const esf_examples *examples, size_t row,
                              float *outputs);

#endif
