/* Labelling rows that are already scaled. */
#ifndef ESF_SUPERVISED_SCALED_ROWS_H
#define ESF_SUPERVISED_SCALED_ROWS_H

#include "core/esfera/model.h"

/* esf_predict for such rows. Ask only for labels that are among the model's outputs. */
esf_status esf_predict_scaled_rows(const esf_model *model, const float *rows, size_t count,
                                   const esf_context *context, const esf_labels *labels);

#endif
