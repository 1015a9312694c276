/* Predictors: a model prepared once, to label rows in many calls, down to one row a call. Any
 * number of threads may share one. The labels have the bits that esf_predict gives. */
#ifndef ESFERA_PREDICTOR_H
#define ESFERA_PREDICTOR_H

#include "model.h"

typedef struct esf_predictor esf_predictor;

/* The model must outlive the predictor. `expected_rows` is how many rows will be labelled in all,
 * or 0 for very many: it limits the time spent on preparing. The context fixes the instruction set,
 * so those of later calls give only the threads and the progress callback. */
ESF_API esf_status esf_predictor_create(const esf_model *model, size_t expected_rows,
                                        const esf_context *context, esf_predictor **predictor);
ESF_API void esf_predictor_free(esf_predictor *predictor);

/* Labels `count` rows from row `first` of a dataset that has the model's scaling. */
ESF_API esf_status esf_predictor_label(const esf_predictor *predictor, const esf_dataset *dataset,
                                       size_t first, size_t count, const esf_context *context,
                                       const esf_labels *labels);

/* Labels row-major rows in the data's own units, with the columns of the model's scaling in its
 * order. NaN marks a missing cell. */
ESF_API esf_status esf_predictor_label_rows(const esf_predictor *predictor, const double *rows,
                                            size_t count, const esf_context *context,
                                            const esf_labels *labels);

/* Labels rows that are already scaled, such as those of esf_dataset_gather. */
ESF_API esf_status esf_predictor_label_scaled(const esf_predictor *predictor, const float *rows,
                                              size_t count, const esf_context *context,
                                              const esf_labels *labels);

/* Hears the labels of `count` rows from row `first`. They last only for the call. */
typedef esf_status esf_labels_fn(void *user, const esf_labels *labels, size_t first, size_t count);

/* esf_predict for a whole dataset, in memory that does not grow with its rows. `visit` gets the
 * ESF_OUTPUT_ bits asked for, a block at a time and in order, on the calling thread. */
ESF_API esf_status esf_predict_blocks(const esf_model *model, const esf_dataset *dataset,
                                      unsigned outputs, const esf_context *context,
                                      esf_labels_fn *visit, void *user);

#endif
