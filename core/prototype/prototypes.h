/* What all networks with prototypes share: a row takes its labels from its winning unit.
 *
 * The model has the tensor "codes", and may have "unit.class" (int32) and "unit.radius" (float32).
 * If its fact "metric" is "dot", the largest dot product wins, between rows of unit length. */
#ifndef ESF_PROTOTYPE_PROTOTYPES_H
#define ESF_PROTOTYPE_PROTOTYPES_H

#include "core/esfera/search.h"
#include "core/model/model.h"

/* These three fit an esf_network as they are. */
esf_status esf_prototypes_check(const esf_model *model);
unsigned esf_prototypes_outputs(const esf_model *model);
esf_status esf_prototypes_prepare(const esf_model *model, size_t expected_rows,
                                  const esf_context *context, esf_arena *arena,
                                  esf_labeller *labeller);

/* A network's own labels, which `add` writes after the shared ones. A row with no cells is matched
 * with ESF_NO_UNIT and NaN. */
typedef struct esf_extra_labels {
    const void *state;
    void (*add)(const void *state, const float *rows, size_t count, const esf_matches *matches,
                const esf_labels *labels);
    bool runner_up; /* whether confidences and probabilities need it */
} esf_extra_labels;

esf_status esf_prototypes_prepare_with(const esf_model *model, size_t expected_rows,
                                       const esf_context *context, esf_extra_labels extra,
                                       esf_arena *arena, esf_labeller *labeller);

#endif
