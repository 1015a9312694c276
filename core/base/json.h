/* JSON through jansson. As with its own calls, NULL means failure. */
#ifndef ESF_BASE_JSON_H
#define ESF_BASE_JSON_H

#include "core/esfera/model.h"

#include <jansson.h>
#include <stdio.h>

/* Only a lack of memory fails: bad JSON leaves the value NULL, and its reason in `error`, which may
 * be NULL. */
esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error);

/* Compact text whose bytes depend on no locale or version of jansson, as its own reals do. A real
 * has seventeen digits, which give back every double. Returns whether it succeeded. */
bool esf_json_write_exactly(const json_t *value, FILE *stream);

/* Whole numbers are written without a point, and those that are not finite as null. */
json_t *esf_json_number(double number);
json_t *esf_json_texts(const char *const *texts, size_t count);
/* An object of the facts in this group. */
json_t *esf_json_facts(const esf_fact *facts, size_t count, esf_fact_group group);

/* Both take over their arguments, and return the container or NULL. */
json_t *esf_json_append(json_t *array, json_t *item);
json_t *esf_json_set(json_t *object, const char *key, json_t *value);

#endif
