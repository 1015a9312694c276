#include "core/model/facts_json.h"

#include "core/base/error.h"

#include <errno.h>
#include <math.h>

typedef struct {
    const char *next, *end;
    bool out_of_memory;
} json_source;

/* jansson carries on after a failed allocation within a token, and may then read past the token's
 * end. Giving it a byte at a time lets us stop it at once. */
static size_t give_byte(void *buffer, size_t capacity, void *argument) {
    json_source *source = argument;
    (void)capacity;
    source->out_of_memory |= errno == ENOMEM;
    if (source->out_of_memory || source->next == source->end)
        return 0;
    *(char *)buffer = *source->next++;
    return 1;
}

esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error) {
    json_source source = {.next = text, .end = text + length};
    errno = 0;
    *value = json_load_callback(give_byte, &source, JSON_REJECT_DUPLICATES, error);
    if (!source.out_of_memory && errno != ENOMEM)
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

json_t *esf_json_facts(const esf_fact *facts, size_t count, esf_fact_group group) {
    json_t *object = json_object();
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (fact->group == group)
            object =
                esf_json_set(object, fact->name,
                             fact->text ? json_string(fact->text) : esf_json_number(fact->number));
    return object;
}

json_t *esf_json_model_facts(const esf_model *model, esf_fact_group group) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    return esf_json_facts(facts, count, group);
}
