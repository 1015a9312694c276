/* Building a model. It is a bag of named tensors and facts, so that saving, loading and listing
 * are written once; a network gives them their meaning. */
#ifndef ESF_MODEL_MODEL_H
#define ESF_MODEL_MODEL_H

#include "core/base/arena.h"
#include "core/esfera/model.h"

/* FOLDER/NAME_network.c defines `const esf_network esf_NAME_network`, which registers it. */
typedef struct esf_network {
    const char *name;
    /* Refuses a model that `predict` could not safely use. It may come from a damaged file. */
    esf_status (*check)(const esf_model *model);
    unsigned (*outputs)(const esf_model *model);
    /* The range and scaling are checked, the context is resolved, and labels that are not among
     * the outputs are NULL. */
    esf_status (*predict)(const esf_model *model, const esf_dataset *dataset, size_t first,
                          size_t count, const esf_context *context, const esf_labels *labels);
} esf_network;

const esf_network *esf_model_implementation(const esf_model *model);

/* Everything handed to a model under construction is copied. */
esf_status esf_model_create(const char *network, const esf_scaling *scaling, esf_model **model);

/* These replace an entry of the same name. A failure sticks until esf_model_finish reports it. */
void esf_model_set_tensor(esf_model *model, const char *name, esf_dtype dtype, size_t rows,
                          size_t columns, const void *values);
void esf_model_set_number(esf_model *model, esf_fact_group group, const char *name, double number);
void esf_model_set_text(esf_model *model, esf_fact_group group, const char *name, const char *text);
/* The setting "seed", as text: a double cannot hold every seed. */
void esf_model_set_seed(esf_model *model, uint64_t seed);
void esf_model_set_class_names(esf_model *model, const char *const *names, size_t count);

/* Checks that all numbers are finite and that the network accepts the model, then hands it over in
 * *finished. On failure the model is freed. */
esf_status esf_model_finish(esf_model *model, esf_model **finished);

/* A copy that outlasts its model or dataset. The caller checks the arena. */
esf_scaling esf_scaling_copy(esf_arena *arena, const esf_scaling *scaling);

size_t esf_dtype_bytes(esf_dtype dtype);

static inline size_t esf_tensor_bytes(const esf_tensor *tensor) {
    return tensor->rows * tensor->columns * esf_dtype_bytes(tensor->dtype);
}

/* Matches any size of at least 1. */
#define ESF_ANY_SIZE SIZE_MAX

/* For a network's check: the tensor must be there, with this type and shape. */
esf_status esf_model_require(const esf_model *model, const char *name, esf_dtype dtype, size_t rows,
                             size_t columns);

/* The values of a tensor, or NULL if the model lacks it. */
const void *esf_model_values(const esf_model *model, const char *name);

/* Whether the model has this fact, with this text. */
bool esf_model_fact_is(const esf_model *model, const char *name, const char *text);

#endif
