/* The library's option tables. */
#include "input.h"
#include "values.h"

R_JOB(list_options) {
    r_take_options(job);
    size_t count = 0;
    while (esf_options_at(job->options, count))
        count++;
    SEXP list = PROTECT(r_new_list(count));
    for (size_t i = 0; i < count; i++) {
        const esf_option *option = esf_options_at(job->options, i);
        const char *const row[] = {esf_option_kind_name(option->kind), esf_option_range(option),
                                   esf_options_text(job->options, option->name), option->help};
        r_put(list, i, option->name, r_texts(row, sizeof row / sizeof *row));
    }
    UNPROTECT(1);
    return list;
}

R_JOB(list_networks) {
    (void)job;
    size_t count = 0;
    while (esf_network_name(count))
        count++;
    SEXP list = PROTECT(r_new_list(count));
    for (size_t i = 0; i < count; i++)
        r_put(list, i, esf_network_name(i), R_NilValue);
    UNPROTECT(1);
    return Rf_getAttrib(list, R_NamesSymbol);
}
