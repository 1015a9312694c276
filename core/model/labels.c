#include "core/model/labels.h"

static esf_labels view(const esf_labels *labels, unsigned outputs, size_t first) {
#define ARRAY(name, bit) .name = labels->name && (outputs & (bit)) ? labels->name + first : NULL
    return (esf_labels){ARRAY(class_index, ESF_OUTPUT_CLASS),     ARRAY(unit, ESF_OUTPUT_UNIT),
                        ARRAY(distance, ESF_OUTPUT_DISTANCE),     ARRAY(inside, ESF_OUTPUT_INSIDE),
                        ARRAY(confidence, ESF_OUTPUT_CONFIDENCE), ARRAY(value, ESF_OUTPUT_VALUE),
                        ARRAY(recognised, ESF_OUTPUT_RECOGNISED)};
#undef ARRAY
}

esf_labels esf_labels_from(const esf_labels *labels, size_t first) {
    return view(labels, ~0U, first);
}

esf_labels esf_labels_among(const esf_labels *labels, unsigned outputs) {
    return view(labels, outputs, 0);
}
