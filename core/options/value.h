/* One option's value: as text, and in a struct's field. */
#ifndef ESF_OPTIONS_VALUE_H
#define ESF_OPTIONS_VALUE_H

#include "core/base/number_text.h"
#include "core/esfera/options.h"

enum {
    ESF_VALUE_TEXT_BYTES = ESF_MAX_OPTION_COUNTS * (ESF_NUMBER_TEXT_BYTES + 1)
};

/* The option's kind says which members count. */
typedef struct esf_value {
    size_t length; /* of `numbers`, which is 1 but for counts and sizes; or of `texts` */
    double numbers[ESF_MAX_OPTION_COUNTS];
    uint64_t seed;
    const char *text;
    const char **texts;
} esf_value;

static inline bool esf_option_is_list(const esf_option *option) {
    return option->kind == ESF_OPTION_TEXTS || option->kind == ESF_OPTION_NAMES;
}

esf_value esf_value_initial(const esf_option *option);

/* False also for a default that leaves the choice to the library. */
bool esf_value_in_range(const esf_option *option, const esf_value *value);

/* Fails, with a message that says what the option takes instead of `text`. */
esf_status esf_value_refuse(const esf_option *option, const char *text);

/* Neither is for lists. The value borrows the text that it was parsed from. */
esf_status esf_value_parse(const esf_option *option, const char *text, esf_value *value);
const char *esf_value_text(const esf_option *option, const esf_value *value,
                           char room[ESF_VALUE_TEXT_BYTES]);

/* Whole numbers get all their digits. */
const char *esf_option_number_text(double number, char room[ESF_NUMBER_TEXT_BYTES + 1]);

esf_value esf_value_load(const esf_option *option, const void *fields);
void esf_value_store(const esf_option *option, const esf_value *value, void *fields);

#endif
