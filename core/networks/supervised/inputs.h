/* Choosing how scaled rows become a network's inputs. */
#ifndef ESF_SUPERVISED_INPUTS_H
#define ESF_SUPERVISED_INPUTS_H

#include "core/networks/supervised/examples.h"
#include "core/networks/supervised/layers.h"

enum {
    /* Inputs have a mean square of 1, until a row's squared length would pass this. */
    ESF_USUAL_SQUARED_LENGTH = 16
};

/* Sets the layers' gain and shift. One gain gives rows a usual length, so that the same rates suit
 * any table. For the Perceptron and Adaline, a column of two values becomes -1 and +1 instead. */
esf_status esf_choose_inputs(const esf_examples *examples, esf_layers *layers, esf_arena *arena);

#endif
