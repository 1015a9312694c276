/* What all networks with prototypes share: a row takes its labels from its winning unit.
 *
 * The model has the tensor "codes", and may have "unit.class" (int32) and "unit.radius" (float32).
 * If its fact "metric" is "dot", the largest dot product wins, between rows of unit length. */
#ifndef ESF_PROTOTYPE_PROTOTYPES_H
#define ESF_PROTOTYPE_PROTOTYPES_H

#include "core/model/model.h"
#include "core/prototype/scan.h"

/* These three fit an esf_network as they are. */
esf_status esf_prototypes_check(const esf_model *model);
unsigned esf_prototypes_outputs(const esf_model *model);
esf_status esf_prototypes_predict(const esf_model *model, const esf_dataset *dataset, size_t first,
                                  size_t count, const esf_context *context,
                                  const esf_labels *labels);

/* A network's own labels. `add` sees each block after the shared labels are written, with `labels`
 * moved to the block's first row. */
typedef struct esf_extra_labels {
    bool runner_up; /* whether `add` needs it */
    void (*add)(const esf_model *model, const esf_scan_block *block, const esf_labels *labels);
} esf_extra_labels;

esf_status esf_prototypes_predict_with(const esf_model *model, const esf_dataset *dataset,
                                       size_t first, size_t count, const esf_context *context,
                                       const esf_labels *labels, esf_extra_labels extra);

#endif
