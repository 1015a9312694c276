/* JSON through jansson. As with its own calls, NULL means failure. */
#ifndef ESF_BASE_JSON_H
#define ESF_BASE_JSON_H

#include "core/esfera/base.h"

#include <jansson.h>

/* Only a lack of memory fails: bad JSON leaves the value NULL, and its reason in `error`, which may
 * be NULL. */
esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error);

/* Whole numbers are written without a point, and those that are not finite as null. */
json_t *esf_json_number(double number);
json_t *esf_json_texts(const char *const *texts, size_t count);

/* Both take over their arguments, and return the container or NULL. */
json_t *esf_json_append(json_t *array, json_t *item);
json_t *esf_json_set(json_t *object, const char *key, json_t *value);

#endif
