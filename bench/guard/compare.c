#include "bench/guard/compare.h"

#include "bench/guard/changes.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "plots/process.h"
#include "validate/suite/publish.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const bench_comparison *options;
    plot_report *report;
    const char *filter;
    const char *programs[BENCH_SIDES];
    bench_samples samples;
    esf_arena outputs;
} comparing;

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* The names that the filter matches on one side, each between newlines. */
static esf_status list_names(comparing *state, bench_side side, char **names) {
    const char *program =
        plot_format(state->report, "%s/esfera-bench", state->options->sides[side]);
    state->programs[side] = program;
    if (access(program, X_OK) != 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "%s is not a build folder with esfera-bench in it; give two of those, or "
                        "two result files",
                        state->options->sides[side]);
    const char *const command[] = {
        program, "--benchmark_list_tests",
        plot_format(state->report, "--benchmark_filter=%s", state->filter), NULL};
    char *output = NULL;
    ESF_TRY(plot_process_run(command, &state->outputs, &output));
    *names = (char *)plot_format(state->report, "\n%s", output);
    return ESF_OK;
}

/* Each timing has a process of its own, so that a lucky memory layout favours neither side. */
static esf_status time_once(comparing *state, bench_side side, const char *name) {
    char filter[BENCH_MACHINE_BYTES];
    snprintf(filter, sizeof filter, "--benchmark_filter=^%s$", name);
    const char *const command[] = {
        state->programs[side],       filter, "--times-only", "--benchmark_format=json",
        "--benchmark_min_time=0.01", NULL};
    char *output = NULL;
    ESF_TRY(plot_process_run(command, &state->outputs, &output));
    json_t *results = json_loads(output, 0, NULL);
    const esf_status status = bench_samples_add(&state->samples, side, results);
    json_decref(results);
    return status;
}

/* Rounds go over all benchmarks, so that a busy spell touches few pairs of each. */
static esf_status time_in_rounds(comparing *state, const char *const *names, size_t count) {
    esf_random random = esf_random_stream(1, "order of sides", 0);
    for (size_t round = 0; round < state->options->most_rounds; round++) {
        size_t timed = 0;
        for (size_t i = 0; i < count; i++) {
            if (bench_samples_change(&state->samples, names[i]).verdict != BENCH_INCONCLUSIVE)
                continue;
            const bench_side first = (bench_side)esf_random_below(&random, BENCH_SIDES);
            ESF_TRY(time_once(state, first, names[i]));
            ESF_TRY(time_once(state, BENCH_AFTER - first, names[i]));
            timed++;
        }
        if (timed == 0)
            break;
        fprintf(stderr, "round %zu: timed %zu of %zu benchmarks\n", round + 1, timed, count);
    }
    return ESF_OK;
}

/* Among many benchmarks, each judged after every round, noise alone will make some look changed.
 * So a change counts only if fresh timings show it again. */
static esf_status time_changes_afresh(comparing *state, const char **names, size_t count) {
    size_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_verdict verdict = bench_samples_change(&state->samples, names[i]).verdict;
        if (verdict != BENCH_SLOWER && verdict != BENCH_FASTER)
            continue;
        for (bench_side side = BENCH_BEFORE; side < BENCH_SIDES; side++)
            json_array_clear(json_object_get(state->samples.times[side], names[i]));
        names[changed++] = names[i];
    }
    if (changed > 0)
        fputs("timing again what seems to have changed\n", stderr);
    return time_in_rounds(state, names, changed);
}

static esf_status time_builds(comparing *state) {
    char *before = NULL, *after = NULL, *rest = NULL;
    ESF_TRY(list_names(state, BENCH_BEFORE, &before));
    ESF_TRY(list_names(state, BENCH_AFTER, &after));
    const char **names = PLOT_NEW(state->report, const char *, strlen(after), 1);
    if (!names)
        return ESF_ERROR_MEMORY;
    size_t count = 0;
    for (char *name = strtok_r(after, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest)) {
        if (strstr(before, plot_format(state->report, "\n%s\n", name)))
            names[count++] = name;
        else
            printf("new, so not compared: %s\n", name);
    }
    ESF_TRY(time_in_rounds(state, names, count));
    return time_changes_afresh(state, names, count);
}

static json_t *list_changes(const comparing *state, const bench_change *changes, size_t count) {
    plot_report *report = state->report;
    json_t *list = json_array();
    plot_add_table(report, "Changes in time", NULL, 6);
    PLOT_CELLS(report, "Benchmark", "Change", "At least", "At most", "Pairs", "Verdict");
    for (const bench_change *change = changes; change < changes + count; change++) {
        const char *verdict = bench_verdict_name(change->verdict);
        const char *ratio = bench_percent_change(report, change->ratio);
        const char *low = bench_percent_change(report, change->low);
        const char *high = bench_percent_change(report, change->high);
        printf("%-12s %7s  [%7s, %7s]  %s\n", verdict, ratio, low, high, change->name);
        PLOT_CELLS(report, change->name, ratio, low, high, plot_count(report, change->pairs),
                   verdict);
        json_array_append_new(
            list, json_pack("{ss ss sf so so sO sO}", "name", change->name, "verdict", verdict,
                            "ratio", change->ratio, "low", esf_json_number(change->low), "high",
                            esf_json_number(change->high), "before_ns_per_row",
                            json_object_get(state->samples.times[BENCH_BEFORE], change->name),
                            "after_ns_per_row",
                            json_object_get(state->samples.times[BENCH_AFTER], change->name)));
    }
    return list;
}

static void summarise(plot_report *report, const bench_change *changes, size_t count) {
    size_t counts[BENCH_SLOWER + 1] = {0};
    for (size_t i = 0; i < count; i++)
        counts[changes[i].verdict]++;
    const char *overall = bench_verdict_name(bench_overall(changes, count));
    plot_add_figure(report, "Verdict", overall);
    printf("verdict: %s (", overall);
    for (bench_verdict verdict = BENCH_SAME; verdict <= BENCH_SLOWER; verdict++) {
        plot_add_figure(report, bench_verdict_name(verdict), plot_count(report, counts[verdict]));
        printf("%zu %s%s", counts[verdict], bench_verdict_name(verdict),
               verdict == BENCH_SLOWER ? ")\n" : ", ");
    }
}

static esf_status conclude(comparing *state, bool interleaved, bench_verdict *verdict) {
    plot_report *report = state->report;
    const bench_comparison *options = state->options;
    bench_change *changes = NULL;
    const size_t count = bench_samples_judge(&state->samples, state->filter, report, &changes);
    if (count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "the two sides share no benchmark that matches %s",
                        state->filter);
    *verdict = bench_overall(changes, count);
    plot_add_subtitle(report, plot_format(report, "Before: %s", options->sides[BENCH_BEFORE]));
    plot_add_subtitle(report, plot_format(report, "After: %s", options->sides[BENCH_AFTER]));
    const char *caption =
        interleaved
            ? "The median of interleaved pairs of runs, with its 99% confidence interval."
            : "These runs were not interleaved, so any drift between them counts as change.";
    if (!interleaved)
        puts(caption);
    bench_add_change_chart(report, changes, count, "time", caption);
    json_t *results =
        json_pack("{ss sb sf sf sO so}", "verdict", bench_verdict_name(*verdict), "interleaved",
                  interleaved, "confidence", BENCH_CONFIDENCE, "margin", BENCH_MARGIN, "context",
                  state->samples.context, "benchmarks", list_changes(state, changes, count));
    summarise(report, changes, count);
    return esf_publish_results(report, results, options->folder);
}

static esf_status compare(comparing *state, bench_verdict *verdict) {
    const char *const *sides = state->options->sides;
    const bool files = is_file(sides[BENCH_BEFORE]) && is_file(sides[BENCH_AFTER]);
    for (bench_side side = BENCH_BEFORE; files && side < BENCH_SIDES; side++)
        ESF_TRY(bench_samples_load(&state->samples, side, sides[side]));
    if (!files)
        ESF_TRY(time_builds(state));
    return conclude(state, !files, verdict);
}

esf_status bench_compare(const bench_comparison *comparison, bench_verdict *verdict) {
    comparing state = {.options = comparison, .report = plot_report_create("Two builds compared")};
    state.filter = comparison->filter ? comparison->filter : bench_usual_filter(state.report);
    const esf_status status = compare(&state, verdict);
    bench_samples_free(&state.samples);
    esf_arena_free(&state.outputs);
    plot_report_free(state.report);
    return status;
}
