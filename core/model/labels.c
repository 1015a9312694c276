/* The arrays of an esf_labels, treated all alike. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/model.h"

#include <string.h>

#define OUTPUT(bit, name, type)                                                                    \
    { bit, #name, type, sizeof *(esf_labels){0}.name, offsetof(esf_labels, name) }

static const esf_output all_outputs[] = {OUTPUT(ESF_OUTPUT_CLASS, class_index, "int32"),
                                         OUTPUT(ESF_OUTPUT_UNIT, unit, "uint32"),
                                         OUTPUT(ESF_OUTPUT_DISTANCE, distance, "float64"),
                                         OUTPUT(ESF_OUTPUT_INSIDE, inside, "bool"),
                                         OUTPUT(ESF_OUTPUT_CONFIDENCE, confidence, "float32"),
                                         OUTPUT(ESF_OUTPUT_VALUE, value, "float64"),
                                         OUTPUT(ESF_OUTPUT_RECOGNISED, recognised, "bool"),
                                         OUTPUT(ESF_OUTPUT_OUTLIER, outlier, "float32")};
static const esf_output *const end_of_outputs = all_outputs + ESF_COUNT_OF(all_outputs);

typedef struct {
    esf_labels labels; /* first, so that its address is the whole's */
    esf_arena arena;
} owned_labels;

size_t esf_outputs(const esf_output **outputs) {
    if (outputs)
        *outputs = all_outputs;
    return ESF_COUNT_OF(all_outputs);
}

void *esf_labels_array(const esf_labels *labels, const esf_output *output) {
    void *array = NULL;
    if (labels && output)
        memcpy((void *)&array, (const char *)labels + output->offset, sizeof array);
    return array;
}

void esf_labels_set_array(esf_labels *labels, const esf_output *output, void *array) {
    if (labels && output)
        memcpy((char *)labels + output->offset, (const void *)&array, sizeof array);
}

esf_status esf_labels_create(unsigned outputs, size_t count, esf_labels **labels) {
    ESF_REQUIRE(labels);
    esf_arena arena = {0};
    esf_labels arrays = {0};
    for (const esf_output *output = all_outputs; output < end_of_outputs; output++)
        if (outputs & output->bit)
            esf_labels_set_array(&arrays, output,
                                 esf_arena_allocate(&arena, count, 1, output->item_bytes));
    owned_labels *made = ESF_NEW(&arena, owned_labels, 1, 1);
    *labels = (esf_labels *)made;
    if (!made) {
        esf_arena_free(&arena);
        return ESF_ERROR_MEMORY;
    }
    *made = (owned_labels){arrays, arena};
    return ESF_OK;
}

void esf_labels_free(esf_labels *labels) {
    if (labels)
        esf_arena_free(&((owned_labels *)labels)->arena);
}

unsigned esf_labels_outputs(const esf_labels *labels) {
    unsigned outputs = 0;
    for (const esf_output *output = all_outputs; output < end_of_outputs; output++)
        outputs |= esf_labels_array(labels, output) ? output->bit : 0;
    return outputs;
}

esf_labels esf_labels_view(const esf_labels *labels, unsigned outputs, size_t first) {
    esf_labels view = {0};
    for (const esf_output *output = all_outputs; output < end_of_outputs; output++) {
        char *array = esf_labels_array(labels, output);
        if (array && (outputs & output->bit))
            esf_labels_set_array(&view, output, array + first * output->item_bytes);
    }
    return view;
}
