/* Views of a set of label arrays. */
#ifndef ESF_MODEL_LABELS_H
#define ESF_MODEL_LABELS_H

#include "core/esfera/model.h"

/* The same arrays from row `first` on. */
esf_labels esf_labels_from(const esf_labels *labels, size_t first);

/* Only the arrays among these ESF_OUTPUT_ bits. */
esf_labels esf_labels_among(const esf_labels *labels, unsigned outputs);

#endif
