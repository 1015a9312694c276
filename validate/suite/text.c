/* The results as tables for a terminal. */
#include "validate/suite/text.h"

#include "validate/suite/records.h"
#include "validate/suite/suite.h"

#include <math.h>
#include <stdio.h>

enum {
    CELL_BYTES = 32
};

typedef struct {
    char text[CELL_BYTES];
} cell;

static cell field_cell(const json_t *record, const char *field, int decimals) {
    const double number = esf_record_number(record, field);
    cell made = {"-"};
    if (isfinite(number))
        snprintf(made.text, sizeof made.text, fabs(number) < 1e4 ? "%.*f" : "%.*g", decimals,
                 number);
    return made;
}

/* A supervised network's main figure. The others' is already in a column. */
static cell fit_cell(const json_t *run) {
    const bool supervised = esf_record_is(run, "quality_name", "accuracy") ||
                            esf_record_is(run, "quality_name", "explained_variance");
    return field_cell(supervised ? run : NULL, "quality", 3);
}

static void print_kernels(const json_t *kernels, esf_print_fn *print) {
    print("%-28s %7s %7s %9s %12s", "Kernels against scalar", "checks", "failed", "cases",
          "results");
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
        json_t *own = json_array();
        for (size_t i = 0; i < json_array_size(kernels); i++)
            if (esf_record_is(json_array_get(kernels, i), "isa", esf_isa_name(isa)))
                json_array_append(own, json_array_get(kernels, i));
        if (json_array_size(own) > 0)
            print("  %-26s %7zu %7zu %9.0f %12.0f", esf_isa_name(isa), json_array_size(own),
                  esf_count_results(own, ESF_FAILED), esf_sum_field(own, "cases"),
                  esf_sum_field(own, "comparisons"));
        json_decref(own);
    }
}

static void print_runs(const char *title, const json_t *records, esf_print_fn *print) {
    print("%-28s %-7s %8s %7s %7s %6s %6s %8s %6s %6s", title, "result", "scalar s", "fast s",
          "classes", "ARI", "NMI", "q. error", "silh.", "fit");
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *run = json_array_get(records, i);
        if (json_object_get(run, "message")) {
            print("  %-26s %-7s %s", esf_record_text(run, "name"), esf_record_text(run, "result"),
                  esf_record_text(run, "message"));
            continue;
        }
        print("  %-26s %-7s %8s %7s %7s %6s %6s %8s %6s %6s", esf_record_text(run, "name"),
              esf_record_text(run, "result"),
              field_cell(json_object_get(run, "reference"), "seconds", 3).text,
              field_cell(run, "seconds", 3).text, field_cell(run, "classes", 0).text,
              field_cell(run, "ari", 3).text, field_cell(run, "nmi", 3).text,
              field_cell(run, "quantisation_error", 3).text, field_cell(run, "silhouette", 3).text,
              fit_cell(run).text);
    }
}

void esf_print_validation(const json_t *results, esf_print_fn *print) {
    const json_t *kernels = json_object_get(results, "kernels");
    const json_t *networks = json_object_get(results, "networks");
    const json_t *sets = json_object_get(results, "sets");
    if (json_array_size(kernels) > 0)
        print_kernels(kernels, print);
    if (json_array_size(networks) > 0)
        print_runs("Networks", networks, print);
    if (json_array_size(sets) > 0)
        print_runs("Sets", sets, print);
}

static const char *outcome_of(const json_t *side) {
    return esf_record_text(side, json_object_get(side, "message") ? "message" : "digest");
}

static void print_failure(const json_t *record, esf_print_fn *print) {
    const char *name = esf_record_text(record, "name");
    if (json_object_get(record, "case")) {
        print("%s on %s: %s", name, esf_record_text(record, "isa"),
              esf_record_text(record, "message"));
        print("  repeat the smallest failing case with: %s", esf_record_text(record, "repeat"));
    } else if (json_object_get(record, "reference")) {
        print("%s gave %s, but on the reference %s", name, outcome_of(record),
              outcome_of(json_object_get(record, "reference")));
    } else {
        print("%s: %s", name, outcome_of(record));
    }
}

void esf_print_failures(const json_t *results, esf_print_fn *print) {
    for (size_t part = 0; esf_suite_parts[part]; part++) {
        const json_t *records = json_object_get(results, esf_suite_parts[part]);
        for (size_t i = 0; i < json_array_size(records); i++)
            if (esf_record_is(json_array_get(records, i), "result", ESF_FAILED))
                print_failure(json_array_get(records, i), print);
    }
}
