/* The arrays of an esf_labels, treated all alike. */
#ifndef ESF_MODEL_LABELS_H
#define ESF_MODEL_LABELS_H

#include "core/base/arena.h"
#include "core/esfera/model.h"

#define ESF_EVERY_OUTPUT (~0U)

/* An array of `count` entries for each of these ESF_OUTPUT_ bits. */
esf_labels esf_labels_new(esf_arena *arena, unsigned outputs, size_t count);

/* The ESF_OUTPUT_ bits of the arrays that are there. */
unsigned esf_labels_outputs(const esf_labels *labels);

/* Copies `count` entries of each array from one rank of the context's team to another. */
esf_status esf_labels_send(const esf_labels *labels, size_t count, size_t from, size_t to,
                           const esf_context *context);

/* The same arrays from row `first` on. */
esf_labels esf_labels_from(const esf_labels *labels, size_t first);

/* Only the arrays among these ESF_OUTPUT_ bits. */
esf_labels esf_labels_among(const esf_labels *labels, unsigned outputs);

#endif
