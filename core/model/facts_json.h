/* A model's facts and names as JSON, for the model file and the summary. As with jansson's own
 * calls, NULL means failure. */
#ifndef ESF_MODEL_FACTS_JSON_H
#define ESF_MODEL_FACTS_JSON_H

#include "core/esfera/model.h"

#include <jansson.h>

/* Whole numbers are written without a point, and those that are not finite as null. */
json_t *esf_json_number(double number);
json_t *esf_json_texts(const char *const *texts, size_t count);
json_t *esf_json_facts(const esf_fact *facts, size_t count, esf_fact_group group);
json_t *esf_json_model_facts(const esf_model *model, esf_fact_group group);

/* Only a lack of memory fails: bad JSON leaves the value
 * NULL, and its reason in `error`, which may be NULL. */
esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error);

/* Both take over their arguments, and return the container or NULL. */
json_t *esf_json_append(json_t *array, json_t *item);
json_t *esf_json_set(json_t *object, const char *key, json_t *value);

#endif
