#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/number_text.h"
#include "core/base/text_mode.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

esf_status esf_json_parse(const char *text, size_t length, json_t **value, json_error_t *error) {
    const esf_text_mode host_mode = esf_text_mode_enter();
    errno = 0; /* jansson reports most failed allocations as bad syntax */
    *value = json_loadb(text, length, JSON_REJECT_DUPLICATES, error);
    const bool had_memory = errno != ENOMEM;
    esf_text_mode_leave(&host_mode);
    if (had_memory)
        return ESF_OK;
    json_decref(*value);
    *value = NULL;
    return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
}

/* A whole number ends in ".0", and an exponent has no plus sign or leading zero. */
static bool write_real(double real, FILE *stream) {
    char text[ESF_NUMBER_TEXT_BYTES];
    snprintf(text, sizeof text, "%.17g", real);
    const char *mark = strchr(text, 'e');
    if (!mark)
        return fprintf(stream, "%s%s", text, strchr(text, '.') ? "" : ".0") > 0;
    return fprintf(stream, "%.*se%ld", (int)(mark - text), text, strtol(mark + 1, NULL, 10)) > 0;
}

static bool write_key(const char *key, FILE *stream) {
    json_t *text = json_string(key);
    const bool written = json_dumpf(text, stream, JSON_ENCODE_ANY) == 0;
    json_decref(text);
    return written && fputc(':', stream) != EOF;
}

static bool write_value(const json_t *value, FILE *stream) {
    if (json_is_real(value))
        return write_real(json_real_value(value), stream);
    const bool is_object = json_is_object(value);
    if (!is_object && !json_is_array(value))
        return json_dumpf(value, stream, JSON_ENCODE_ANY) == 0;
    bool written = fputc(is_object ? '{' : '[', stream) != EOF;
    const char *comma = "";
    for (size_t i = 0; written && i < json_array_size(value); i++, comma = ",")
        written = fputs(comma, stream) != EOF && write_value(json_array_get(value, i), stream);
    json_t *object = (json_t *)value;
    for (void *entry = json_object_iter(object); written && entry;
         entry = json_object_iter_next(object, entry), comma = ",")
        written = fputs(comma, stream) != EOF && write_key(json_object_iter_key(entry), stream) &&
                  write_value(json_object_iter_value(entry), stream);
    return written && fputc(is_object ? '}' : ']', stream) != EOF;
}

bool esf_json_write_exactly(const json_t *value, FILE *stream) {
    const esf_text_mode host_mode = esf_text_mode_enter();
    const bool written = value && write_value(value, stream);
    esf_text_mode_leave(&host_mode);
    return written;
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
