#include "validate/suite/records.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const esf_suite_parts[] = {"kernels", "networks", "sets", "scenes", NULL};

esf_status esf_add_record(json_t *records, json_t *record) {
    if (json_array_append_new(records, record) != 0)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    return ESF_OK;
}

json_t *esf_json_digest(uint64_t digest) {
    return json_sprintf("%016" PRIx64, digest);
}

json_t *esf_json_any_text(const char *text) {
    json_t *string = json_string(text);
    return string ? string : json_string("(not UTF-8)");
}

const char *esf_record_text(const json_t *record, const char *field) {
    const char *text = json_string_value(json_object_get(record, field));
    return text ? text : "";
}

double esf_record_number(const json_t *record, const char *field) {
    const json_t *number = json_object_get(record, field);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

bool esf_record_is(const json_t *record, const char *field, const char *text) {
    return strcmp(esf_record_text(record, field), text) == 0;
}

size_t esf_count_results(const json_t *records, const char *result) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        count += esf_record_is(json_array_get(records, i), "result", result);
    return count;
}

double esf_sum_field(const json_t *records, const char *field) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        sum += json_number_value(json_object_get(json_array_get(records, i), field));
    return sum;
}
