#include "core/base/json.h"

#include "core/base/error.h"

#include <errno.h>
#include <math.h>

esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error) {
    errno = 0; /* jansson reports most failed allocations as bad syntax */
    *value = json_loadb(text, length, JSON_REJECT_DUPLICATES, error);
    if (errno != ENOMEM)
        return ESF_OK;
    json_decref(*value);
    *value = NULL;
    return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
}

static json_t *unless_failed(json_t *container, int failure) {
    if (failure)
        json_decref(container);
    return failure ? NULL : container;
}

json_t *esf_json_append(json_t *array, json_t *item) {
    return unless_failed(array, json_array_append_new(array, item));
}

json_t *esf_json_set(json_t *object, const char *key, json_t *value) {
    return unless_failed(object, json_object_set_new(object, key, value));
}

json_t *esf_json_number(double number) {
    if (!isfinite(number))
        return json_null();
    return number == trunc(number) && fabs(number) <= 0x1p53 ? json_integer((json_int_t)number)
                                                             : json_real(number);
}

json_t *esf_json_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = esf_json_append(array, json_string(texts[i]));
    return array;
}
