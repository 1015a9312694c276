#include "core/base/call.h"
#include "core/base/numbers.h"
#include "validate/registry.h"
#include "validate/suite/compare.h"

#include <fnmatch.h>
#include <stdio.h>

enum {
    FEWEST_THREADS = 3 /* so that uneven sharing is tried even on one core */
};

bool esf_suite_wants(const esf_suite *suite, const char *name) {
    char pattern[ESF_MESSAGE_BYTES];
    snprintf(pattern, sizeof pattern, "%s*", suite->only ? suite->only : "");
    return fnmatch(pattern, name, 0) == 0;
}

size_t esf_suite_threads(const esf_suite *suite) {
    return esf_max(suite->context.threads, FEWEST_THREADS);
}

static esf_kernel_plan plan_of(const esf_suite *suite) {
    return (esf_kernel_plan){suite->isas, esf_suite_threads(suite), suite->seed, suite->effort};
}

static json_t *record_of(const esf_kernel_check *check, esf_isa isa, const esf_isa_result *on) {
    json_t *record = json_pack("{s:s, s:s, s:s, s:I, s:I, s:o}", "name", check->name, "isa",
                               esf_isa_name(isa), "result", on->failed ? ESF_FAILED : ESF_SAME,
                               "cases", (json_int_t)on->cases, "comparisons",
                               (json_int_t)on->comparisons, "digest", esf_json_digest(on->digest));
    if (!on->failed)
        return record;
    char id[ESF_CASE_ID_BYTES];
    esf_case_id_format(&on->failure, id);
    record = esf_json_set(record, "message", esf_json_any_text(on->message));
    record = esf_json_set(record, "case", json_string(id));
    return esf_json_set(record, "repeat",
                        json_sprintf("esfera validate --case %s --isa %s", id,
                                     esf_isa_name(isa == ESF_ISA_SCALAR ? ESF_ISA_AUTO : isa)));
}

/* The reference gets a record only if it failed: agreeing with itself proves nothing. */
static esf_status add_result(const esf_kernel_check *check, const esf_kernel_result *result,
                             json_t *records) {
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
        const esf_isa_result *on = &result->on[isa];
        if (isa == ESF_ISA_SCALAR ? on->failed : on->cases > 0)
            ESF_TRY(esf_add_record(records, record_of(check, isa, on)));
    }
    return ESF_OK;
}

esf_status esf_suite_kernels(const esf_suite *suite, json_t *records) {
    const esf_kernel_plan plan = plan_of(suite);
    size_t count = 0;
    while (esf_kernel_check_at(count))
        count++;
    for (size_t i = 0; i < count; i++) {
        const esf_kernel_check *check = esf_kernel_check_at(i);
        if (!esf_suite_wants(suite, check->name))
            continue;
        ESF_TRY(esf_progress(&suite->context, "kernels", i, count));
        esf_kernel_result result;
        esf_kernel_validate(check, &plan, &result);
        ESF_TRY(add_result(check, &result, records));
    }
    return ESF_OK;
}

esf_status esf_suite_case(const esf_suite *suite, const esf_case_id *id, json_t *records) {
    const esf_kernel_plan plan = plan_of(suite);
    esf_kernel_result result;
    esf_kernel_repeat(id, &plan, &result);
    return add_result(id->check, &result, records);
}
