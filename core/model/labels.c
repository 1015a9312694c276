#include "core/model/labels.h"

#include "core/base/team.h"

#define EACH_ARRAY(APPLY)                                                                          \
    APPLY(class_index, ESF_OUTPUT_CLASS)                                                           \
    APPLY(unit, ESF_OUTPUT_UNIT)                                                                   \
    APPLY(distance, ESF_OUTPUT_DISTANCE)                                                           \
    APPLY(inside, ESF_OUTPUT_INSIDE)                                                               \
    APPLY(confidence, ESF_OUTPUT_CONFIDENCE)                                                       \
    APPLY(value, ESF_OUTPUT_VALUE)                                                                 \
    APPLY(recognised, ESF_OUTPUT_RECOGNISED)

esf_labels esf_labels_new(esf_arena *arena, unsigned outputs, size_t count) {
    esf_labels labels = {0};
#define ALLOCATE(name, bit)                                                                        \
    if (outputs & (bit))                                                                           \
        labels.name = esf_arena_allocate(arena, count, 1, sizeof *labels.name);
    EACH_ARRAY(ALLOCATE)
    return labels;
}

unsigned esf_labels_outputs(const esf_labels *labels) {
    unsigned outputs = 0;
#define NOTE(name, bit) outputs |= labels->name ? (bit) : 0U;
    EACH_ARRAY(NOTE)
    return outputs;
}

esf_status esf_labels_send(const esf_labels *labels, size_t count, size_t from, size_t to,
                           const esf_context *context) {
    esf_status status = ESF_OK;
#define SEND(name, bit)                                                                            \
    if (status == ESF_OK && labels->name)                                                          \
        status = esf_team_copy(context, from, to, labels->name, count * sizeof *labels->name);
    EACH_ARRAY(SEND)
    return status;
}

static esf_labels view(const esf_labels *labels, unsigned outputs, size_t first) {
#define VIEW(name, bit) .name = labels->name && (outputs & (bit)) ? labels->name + first : NULL,
    return (esf_labels){EACH_ARRAY(VIEW)};
}

esf_labels esf_labels_from(const esf_labels *labels, size_t first) {
    return view(labels, ESF_EVERY_OUTPUT, first);
}

esf_labels esf_labels_among(const esf_labels *labels, unsigned outputs) {
    return view(labels, outputs, 0);
}
