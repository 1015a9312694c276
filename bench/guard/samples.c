#include "bench/guard/samples.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <regex.h>
#include <string.h>
#include <sys/utsname.h>

void bench_describe_machine(char text[BENCH_MACHINE_BYTES]) {
    char line[BENCH_MACHINE_BYTES], model[128] = "unnamed processor";
    FILE *processors = fopen("/proc/cpuinfo", "r");
    while (processors && fgets(line, sizeof line, processors))
        if (sscanf(line, "model name : %127[^\n]", model) == 1)
            break;
    if (processors)
        fclose(processors);
    struct utsname system = {0};
    uname(&system);
    snprintf(text, BENCH_MACHINE_BYTES, "%s, %s %s %s", model, system.sysname, system.release,
             system.machine);
}

static esf_status check_machine(bench_samples *samples, json_t *context) {
    static const char *const keys[] = {"machine", "host_name", "num_cpus"};
    if (!samples->context)
        samples->context = json_incref(context);
    for (size_t i = 0; i < ESF_COUNT_OF(keys); i++)
        if (!json_equal(json_object_get(samples->context, keys[i]),
                        json_object_get(context, keys[i])))
            return ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                            "no verdict: the results come from different machines (\"%s\" "
                            "differs); compare two builds on one machine instead",
                            keys[i]);
    return ESF_OK;
}

esf_status bench_samples_add(bench_samples *samples, bench_side side, const json_t *results) {
    json_t *context = json_object_get(results, "context"), *run;
    if (!json_object_get(context, "machine"))
        return ESF_FAIL(ESF_ERROR_INPUT, "these are not results of esfera-bench");
    ESF_TRY(check_machine(samples, context));
    if (!samples->times[side])
        samples->times[side] = json_object();
    size_t i;
    json_array_foreach(json_object_get(results, "benchmarks"), i, run) {
        const char *name = json_string_value(json_object_get(run, "run_name"));
        json_t *time = json_object_get(run, BENCH_TIME_COUNTER);
        if (!name || json_number_value(time) <= 0 || json_object_get(run, "aggregate_name"))
            continue;
        if (!json_object_get(samples->times[side], name))
            json_object_set_new(samples->times[side], name, json_array());
        if (json_array_append(json_object_get(samples->times[side], name), time) != 0)
            return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for the timings");
    }
    return ESF_OK;
}

esf_status bench_samples_load(bench_samples *samples, bench_side side, const char *path) {
    json_error_t error;
    json_t *results = json_load_file(path, 0, &error);
    if (!results)
        return ESF_FAIL(ESF_ERROR_INPUT, "cannot read %s as results: %s", path, error.text);
    const esf_status status = bench_samples_add(samples, side, results);
    json_decref(results);
    return status == ESF_ERROR_INPUT ? ESF_FAIL(status, "%s: %s", path, esf_last_error()) : status;
}

void bench_samples_free(bench_samples *samples) {
    json_decref(samples->times[BENCH_BEFORE]);
    json_decref(samples->times[BENCH_AFTER]);
    json_decref(samples->context);
}

bench_change bench_samples_change(const bench_samples *samples, const char *name) {
    const json_t *before = json_object_get(samples->times[BENCH_BEFORE], name);
    const json_t *after = json_object_get(samples->times[BENCH_AFTER], name);
    const size_t pairs =
        esf_min(BENCH_MOST_PAIRS, esf_min(json_array_size(before), json_array_size(after)));
    if (pairs == 0)
        return (bench_change){.name = name, .verdict = BENCH_INCONCLUSIVE};
    double ratios[BENCH_MOST_PAIRS];
    for (size_t i = 0; i < pairs; i++)
        ratios[i] = json_number_value(json_array_get(after, i)) /
                    json_number_value(json_array_get(before, i));
    return bench_judge(name, ratios, pairs);
}

size_t bench_samples_judge(const bench_samples *samples, const char *filter, plot_report *report,
                           bench_change **changes) {
    *changes = PLOT_NEW(report, bench_change, json_object_size(samples->times[BENCH_AFTER]), 1);
    regex_t pattern;
    if (!*changes || regcomp(&pattern, filter, REG_EXTENDED | REG_NOSUB) != 0)
        return 0;
    size_t count = 0;
    const char *name;
    json_t *times;
    json_object_foreach(samples->times[BENCH_AFTER], name, times) {
        const bench_change change = bench_samples_change(samples, plot_format(report, "%s", name));
        if (change.pairs > 0 && regexec(&pattern, name, 0, NULL, 0) == 0)
            (*changes)[count++] = change;
    }
    regfree(&pattern);
    return count;
}

const char *bench_usual_filter(plot_report *report) {
    esf_context fastest = {.isa = ESF_ISA_SCALAR};
    esf_context_resolve(NULL, &fastest); /* esfera-bench reports a failure in its turn */
    return plot_format(report, "^(kernel/.*|train/.*/medium/seed:1)/%s/threads:1/",
                       esf_isa_name(fastest.isa));
}
