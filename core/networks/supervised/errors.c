#include "core/networks/supervised/errors.h"

#include "core/base/numbers.h"

static esf_outcome value_error(float wanted, float *output) {
    *output -= wanted;
    return (esf_outcome){*output * *output, *output * *output};
}

static esf_outcome linear_errors(const esf_layers *layers, size_t wanted, float *outputs) {
    const size_t units = layers->width[1];
    const bool quantise = layers->rule == ESF_RULE_PERCEPTRON;
    const bool wrong = esf_largest_output(outputs, units) != wanted;
    float squares = 0;
    for (size_t unit = 0; unit < units; unit++) {
        const float output = quantise ? (float)(2 * (outputs[unit] > 0) - 1) : outputs[unit];
        outputs[unit] = output - (float)(2 * (unit == wanted) - 1);
        squares += outputs[unit] * outputs[unit];
    }
    return (esf_outcome){quantise ? (float)(squares > 0) : squares / (float)units, (float)wrong};
}

static esf_outcome softmax_errors(const esf_layers *layers, size_t wanted, float *outputs) {
    const float own_output = outputs[wanted];
    const esf_softmax softmax = esf_softmax_terms(layers, outputs);
    if (outputs[wanted] >= layers->sufficient_probability * softmax.sum)
        return (esf_outcome){0, 0};
    const float loss = (float)esf_log((double)softmax.sum * layers->sufficient_probability) +
                       (softmax.largest - own_output);
    for (size_t unit = 0; unit < layers->width[layers->count]; unit++)
        outputs[unit] /= softmax.sum;
    outputs[wanted] -= 1;
    return (esf_outcome){loss, (float)(softmax.winner != wanted)};
}

esf_outcome esf_output_errors(const esf_layers *layers, const esf_examples *examples, size_t row,
                              float *outputs) {
    if (!examples->classes)
        return value_error((float)esf_standard_value(examples, row), outputs);
    const size_t wanted = (size_t)examples->target->class_of_row[row];
    return layers->rule == ESF_RULE_BACKPROPAGATION ? softmax_errors(layers, wanted, outputs)
                                                    : linear_errors(layers, wanted, outputs);
}
