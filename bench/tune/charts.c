#include "bench/guard/samples.h"
#include "bench/guard/verdict.h"
#include "bench/tune/measure.h"
#include "bench/tune/report.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"

#include <math.h>
#include <string.h>

enum {
    FRAME_PIXELS = 150,
    ROW_PIXELS = 24,
    PANELS_ACROSS = 4,
    PANEL_PIXELS = 240
};

static const char *subject(const bench_case *timed) {
    return timed->check ? timed->check->name : timed->workload ? timed->workload->name : "peak";
}

static const char *label(plot_report *report, const bench_case *timed) {
    if (timed->workload)
        return plot_format(report, "%s %zu×%zu", subject(timed), timed->shape.n, timed->shape.d);
    return plot_format(report, "%s %zu×%zu×%zu", subject(timed), timed->shape.n, timed->shape.k,
                       timed->shape.d);
}

static size_t count_cases(const bench_suite *suite) {
    size_t count = 0;
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        count++;
    return count;
}

/* A chart whose script knows the instruction sets: number i is isa_names[i]. */
static plot_chart *add_chart(plot_report *report, const plot_chart_spec *spec,
                             const bench_suite *suite) {
    const char *names[ESF_ISA_COUNT];
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++)
        names[isa] = esf_isa_supported(isa) && isa <= suite->fastest.isa ? esf_isa_name(isa) : "";
    plot_chart *chart = plot_add_chart(report, spec);
    plot_texts(chart, "isa_names", names + ESF_ISA_SCALAR, ESF_ISA_COUNT - ESF_ISA_SCALAR);
    return chart;
}

/* The part of a kernel's name before the dot, "training", or "" if it has no speed-up chart. */
static const char *family_of(plot_report *report, const bench_case *timed) {
    if (timed->headline || timed->context.threads > 1 || timed->seed > 1 ||
        isnan(bench_speed_up(timed)))
        return "";
    if (timed->workload)
        return "training";
    return plot_format(report, "%.*s", (int)strcspn(subject(timed), "."), subject(timed));
}

/* A row for each reference, with a mark for each case that is measured against it. */
static void add_speed_ups(plot_report *report, const bench_suite *suite,
                          const bench_case *const *cases, size_t count, plot_chart_spec spec) {
    const char **labels = PLOT_NEW(report, const char *, count, 1);
    size_t *row_of = PLOT_NEW(report, size_t, count, 1), rows = 0;
    double *best = PLOT_NEW(report, double, count, 1);
    if (!labels || !row_of || !best)
        return;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || cases[i]->reference != cases[i - 1]->reference)
            labels[rows++] = label(report, cases[i]);
        row_of[i] = rows - 1;
        best[rows - 1] = fmax(best[rows - 1], bench_speed_up(cases[i]));
    }
    spec.width = PLOT_FULL_WIDTH;
    spec.height = FRAME_PIXELS + ROW_PIXELS * rows;
    plot_chart *chart = add_chart(report, &spec, suite);
    plot_texts(chart, "labels", labels, rows);
    plot_data(chart, "speed_ups");
    for (size_t i = 0; i < count; i++)
        PLOT_ROW(chart, (double)row_of[i], bench_speed_up(cases[i]), cases[i]->context.isa,
                 (double)cases[i]->context.threads);
    plot_data(chart, "best");
    for (size_t row = 0; row < rows; row++)
        PLOT_ROW(chart, (double)row, best[row]);
}

static plot_chart_spec family_chart(plot_report *report, const char *family) {
    return (plot_chart_spec){
        .script = "speed_up",
        .file = plot_format(report, "speed_up_%s", family),
        .title = plot_format(report, "Speed-up by instruction set and shape: %s", family),
        .caption = "One thread, the same bits. A kernel's shape is rows × prototypes × columns, "
                   "and a training's is rows × columns."};
}

/* The members of a family follow each other in the suite. */
static void add_families(plot_report *report, const bench_suite *suite) {
    const bench_case **members = PLOT_NEW(report, const bench_case *, count_cases(suite), 1);
    const char *family = "";
    size_t count = 0;
    for (const bench_case *timed = suite->first; members && timed; timed = timed->next) {
        const char *own = family_of(report, timed);
        if (!*own)
            continue;
        if (count > 0 && strcmp(own, family) != 0) {
            add_speed_ups(report, suite, members, count, family_chart(report, family));
            count = 0;
        }
        family = own;
        members[count++] = timed;
    }
    if (count > 0)
        add_speed_ups(report, suite, members, count, family_chart(report, family));
}

/* The widest set's marks, from left to right. The other sets' stand under or over them. */
static void add_roofline_labels(plot_report *report, plot_chart *chart, const bench_suite *suite,
                                size_t marks) {
    const bench_case **cases = PLOT_NEW(report, const bench_case *, marks, 1);
    const char **labels = PLOT_NEW(report, const char *, marks, 1);
    float *intensity = PLOT_NEW(report, float, marks, 1);
    uint32_t *order = PLOT_NEW(report, uint32_t, marks, 1);
    if (!cases || !labels || !intensity || !order)
        return;
    size_t count = 0;
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        if (bench_arithmetic_share(suite, timed) > 0 && timed->context.isa == suite->fastest.isa) {
            intensity[count] = (float)(timed->flops / timed->bytes);
            cases[count++] = timed;
        }
    if (esf_sort_order(intensity, count, order) != ESF_OK)
        count = 0;
    plot_data(chart, "labelled");
    for (size_t i = 0; i < count; i++) {
        labels[i] = label(report, cases[order[i]]);
        PLOT_ROW(chart, intensity[order[i]], bench_flops_per_second(cases[order[i]]) / 1e9,
                 ((double)i + 0.5) / (double)count);
    }
    plot_texts(chart, "labels", labels, count);
}

static void add_roofline(plot_report *report, const bench_suite *suite) {
    size_t marks = 0;
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        marks += bench_arithmetic_share(suite, timed) > 0;
    if (marks == 0)
        return;
    const plot_chart_spec spec = {
        .script = "roofline",
        .title = "Roofline",
        .caption = "Each mark is a kernel at one shape, and the lines are one thread's measured "
                   "peaks. Buffers that fit a cache can pass the memory line, and kernels that "
                   "fuse or skip operations the flat ones.",
        .width = PLOT_FULL_WIDTH,
        .height = 2 * (size_t)PLOT_HEIGHT};
    plot_chart *chart = add_chart(report, &spec, suite);
    plot_number(chart, "memory_peak", bench_bytes_per_second(suite->memory_peak) / 1e9);
    add_roofline_labels(report, chart, suite, marks);
    plot_data(chart, "kernels");
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        if (bench_arithmetic_share(suite, timed) > 0)
            PLOT_ROW(chart, timed->flops / timed->bytes, bench_flops_per_second(timed) / 1e9,
                     timed->context.isa);
    plot_data(chart, "peaks");
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        if (timed->kind == BENCH_ARITHMETIC_PEAK && timed->seconds > 0)
            PLOT_ROW(chart, bench_flops_per_second(timed) / 1e9, timed->context.isa);
}

static void add_thread_scaling(plot_report *report, const bench_suite *suite) {
    const bench_case **cases = PLOT_NEW(report, const bench_case *, count_cases(suite), 1);
    size_t count = 0;
    for (const bench_case *timed = suite->first; cases && timed; timed = timed->next)
        if (timed->context.threads > 1 && !timed->headline && bench_speed_up(timed) > 0)
            cases[count++] = timed;
    const plot_chart_spec spec = {.script = "thread_scaling",
                                  .title = "Thread scaling",
                                  .caption = "On the fastest instruction set, with the same bits. "
                                             "A dashed line is perfect scaling for its colour."};
    if (count > 0)
        add_speed_ups(report, suite, cases, count, spec);
}

/* A workload's first case with a quality figure, or NULL. */
static const bench_case *first_assessed(const bench_suite *suite, const esf_workload *workload) {
    const bench_case *timed = suite->first;
    while (timed && (timed->workload != workload || !timed->assessment.quality_name))
        timed = timed->next;
    return timed;
}

/* The median, least and most over the seeds, of time and of quality. */
static void add_spread(plot_chart *chart, const bench_case *first, esf_isa isa) {
    double milliseconds[BENCH_SEEDS], quality[BENCH_SEEDS];
    size_t count = 0;
    for (const bench_case *timed = first; timed && count < BENCH_SEEDS; timed = timed->next)
        if (timed->workload == first->workload && timed->context.isa == isa &&
            timed->assessment.quality_name) {
            milliseconds[count] = 1e3 * timed->seconds;
            quality[count++] = timed->assessment.quality;
        }
    if (count == 0)
        return;
    const double time = bench_median(milliseconds, count), figure = bench_median(quality, count);
    PLOT_ROW(chart, time, figure, milliseconds[0], milliseconds[count - 1], quality[0],
             quality[count - 1], isa);
}

static void add_accuracy(plot_report *report, const bench_suite *suite) {
    const size_t most = count_cases(suite);
    const bench_case **firsts = PLOT_NEW(report, const bench_case *, most, 1);
    const char **names = PLOT_NEW(report, const char *, most, 2);
    size_t panels = 0;
    for (size_t i = 0; firsts && names && esf_workload_at(i); i++) {
        firsts[panels] = first_assessed(suite, esf_workload_at(i));
        panels += firsts[panels] != NULL;
    }
    if (panels == 0)
        return;
    const size_t down = esf_divide_up(panels, PANELS_ACROSS);
    const plot_chart_spec spec = {
        .script = "accuracy",
        .title = "Accuracy against time",
        .caption = "Marks are medians and bars the range over five seeds, on one thread. The "
                   "dashed line is the scalar reference's quality, which every set must match.",
        .width = PLOT_FULL_WIDTH,
        .height = FRAME_PIXELS / 2 + PANEL_PIXELS * down};
    plot_chart *chart = add_chart(report, &spec, suite);
    plot_number(chart, "down", (double)down);
    plot_data(chart, "runs");
    for (size_t panel = 0; panel < panels; panel++) {
        names[panel] = subject(firsts[panel]);
        names[most + panel] = firsts[panel]->assessment.quality_name;
        for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++)
            add_spread(chart, firsts[panel], isa);
        plot_gap(chart);
        plot_gap(chart);
    }
    plot_texts(chart, "networks", names, panels);
    plot_texts(chart, "measures", names + most, panels);
}

static void add_key_figures(plot_report *report, const bench_suite *suite) {
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        if (timed->paired_speed_up > 0)
            plot_add_figure(report, timed->headline,
                            plot_format(report, "%.*f×", timed->paired_speed_up < 10 ? 2 : 0,
                                        timed->paired_speed_up));
    const double flops = bench_flops_per_second(suite->arithmetic_peak);
    const double bytes = bench_bytes_per_second(suite->memory_peak);
    if (flops > 0 && bytes > 0) {
        plot_add_figure(report, "One thread's arithmetic peak, unfused",
                        plot_format(report, "%.0f GFLOP/s", flops / 1e9));
        plot_add_figure(report, "One thread's memory peak",
                        plot_format(report, "%.1f GB/s", bytes / 1e9));
    }
}

void bench_add_charts(plot_report *report, const bench_suite *suite) {
    char machine[BENCH_MACHINE_BYTES];
    bench_describe_machine(machine);
    plot_add_subtitle(report, machine);
    plot_add_subtitle(report, BENCH_TOOLCHAIN);
    add_key_figures(report, suite);
    add_families(report, suite);
    add_roofline(report, suite);
    add_thread_scaling(report, suite);
    add_accuracy(report, suite);
}
