#include "core/base/json.h"

#include "core/base/error.h"

#include <errno.h>
#include <math.h>

/* When its buffer for a token cannot grow, jansson drops a byte and carries on, and crashes if that
 * was a closing quote. So it is given ["xx...x",TEXT], whose first string does all the growing, and
 * a byte at a time, so that it can be stopped there. */
typedef struct {
    const char *text;
    size_t length, padding, given;
    bool out_of_memory;
} json_source;

static size_t give_byte(void *buffer, size_t capacity, void *argument) {
    json_source *source = argument;
    const size_t place = source->given++, quote = 2 + source->padding, start = quote + 2;
    (void)capacity;
    source->out_of_memory |= errno == ENOMEM;
    if (source->out_of_memory || place > start + source->length)
        return 0;
    *(char *)buffer = (char)(place < 2                        ? "[\""[place]
                             : place < quote                  ? 'x'
                             : place < start                  ? "\","[place - quote]
                             : place < start + source->length ? source->text[place - start]
                                                              : ']');
    return 1;
}

esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error) {
    /* The buffer grows at powers of two, which an odd padding keeps away from its own quote. */
    json_source source = {.text = text, .length = length, .padding = length | 1};
    errno = 0;
    json_t *pair = json_load_callback(give_byte, &source, JSON_REJECT_DUPLICATES, NULL);
    const bool had_memory = !source.out_of_memory && errno != ENOMEM;
    *value = had_memory && json_array_size(pair) == 2 ? json_incref(json_array_get(pair, 1)) : NULL;
    json_decref(pair);
    if (!had_memory)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    if (!*value && error)
        *value = json_loadb(text, length, JSON_REJECT_DUPLICATES, error);
    return ESF_OK;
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
