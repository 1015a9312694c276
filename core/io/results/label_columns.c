/* The columns of labels.csv that come from the model. */
#include "core/base/numbers.h"
#include "core/esfera/run.h"

static esf_label_column column_of(const char *name, unsigned bit) {
    const esf_output *output;
    esf_outputs(&output);
    while (output->bit != bit)
        output++;
    return (esf_label_column){name ? name : output->name, output};
}

size_t esf_label_columns(const esf_model *model, esf_label_column columns[ESF_MAX_LABEL_COLUMNS]) {
    if (!model || !columns)
        return 0;
    const unsigned named = esf_model_class_names(model, NULL) > 0 ? ESF_OUTPUT_CLASS : 0;
    const struct {
        const char *name;
        unsigned outputs;
    } first[] = {{"class", ESF_OUTPUT_CLASS & ~named},
                 {NULL, ESF_OUTPUT_UNIT},
                 {NULL, ESF_OUTPUT_DISTANCE},
                 {NULL, ESF_OUTPUT_INSIDE},
                 {"prediction", ESF_OUTPUT_VALUE | named}};
    unsigned left = esf_model_outputs(model);
    size_t count = 0;
    for (size_t i = 0; i < ESF_COUNT_OF(first); i++) {
        if (left & first[i].outputs)
            columns[count++] = column_of(first[i].name, left & first[i].outputs);
        left &= ~first[i].outputs;
    }
    for (; left; left &= left - 1)
        columns[count++] = column_of(NULL, left & -left);
    if (esf_model_scaling(model)->tame_low && !(esf_model_outputs(model) & ESF_OUTPUT_INSIDE))
        columns[count++] = column_of(NULL, ESF_OUTPUT_INSIDE);
    return count;
}
