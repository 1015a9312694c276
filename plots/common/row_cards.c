/* What the page says of a row or a unit that is pointed at, and plane.csv. */
#include "core/base/sort.h"
#include "plots/charts.h"

#include <math.h>

enum {
    MOST_CARD_VARIABLES = 12,
    MOST_UNIT_CARDS = 4096
};

typedef struct {
    plot_report *report;
    const plot_run *run;
    plot_variables shown;
    double spans[MOST_CARD_VARIABLES]; /* for plot_rounded */
} card_values;

/* Adds their labels. A float32 cell is good to 7 digits of its distance from the offset. */
static card_values start_values(plot_report *report, const plot_run *run) {
    card_values values = {
        report, run, plot_choose_variables(report, run, NULL, MOST_CARD_VARIABLES), {0}};
    for (size_t v = 0; v < values.shown.count; v++) {
        const size_t j = values.shown.columns[v];
        double sum = 0, count = 0;
        for (size_t i = 0; i < run->sample.count; i++) {
            const double cell = run->sample.rows[i * run->columns + j];
            sum += isnan(cell) ? 0 : fabs(cell);
            count += !isnan(cell);
        }
        values.spans[v] = sum / fmax(count, 1) / esf_model_scaling(run->model)->factor[j];
        plot_field(report, "%s", plot_variable_name(run, j));
    }
    return values;
}

/* `coarseness` is 1 for all the digits that a row has, and more for a mean of rows. */
static void put_values(const card_values *values, const float *row, double coarseness) {
    const plot_run *run = values->run;
    const esf_scaling *scaling = esf_model_scaling(run->model);
    for (size_t v = 0; v < values->shown.count; v++) {
        const size_t first = values->shown.columns[v], levels = esf_scaling_levels(scaling, first);
        size_t j = first;
        for (size_t level = first; level < first + levels; level++)
            j = plot_unscale(run, level, row[level]) > plot_unscale(run, j, row[j]) ? level : j;
        if (isnan(row[j]))
            plot_field(values->report, "–");
        else if (levels)
            plot_field(values->report, "%s", scaling->features[j].level);
        else
            plot_field(values->report, "%.15g",
                       plot_rounded(plot_unscale(run, j, row[j]), coarseness * values->spans[v]));
    }
}

static void put_row(const card_values *values, size_t i) {
    plot_report *report = values->report;
    const plot_run *run = values->run;
    const plot_sample *sample = &run->sample;
    const esf_labels *labels = &sample->labels;
    plot_card(report);
    if (sample->row_names && *sample->row_names[i])
        plot_field(report, "%s (row %zu)", sample->row_names[i], sample->index[i]);
    else
        plot_field(report, "Row %zu", sample->index[i]);
    if (labels->class_index)
        plot_field(report, "%s", plot_class_name(run, labels->class_index[i]));
    if (labels->outlier)
        plot_field(report, "%.2f", labels->outlier[i]);
    if (sample->known_class)
        plot_field(report, "%s",
                   sample->known_class[i] < 0 ? "" : run->known_names[sample->known_class[i]]);
    for (size_t j = 0; j < run->text_columns; j++)
        plot_field(report, "%s", sample->texts[i * run->text_columns + j]);
    put_values(values, sample->rows + i * run->columns, 1);
}

void plot_add_row_cards(plot_report *report, const plot_run *run) {
    if (!plot_start_cards(report, PLOT_A_ROW))
        return;
    plot_field(report, "Row");
    if (run->sample.labels.class_index)
        plot_field(report, "Class");
    if (run->sample.labels.outlier)
        plot_field(report, "Outlier score");
    if (run->sample.known_class)
        plot_field(report, "%s", run->known_name);
    for (size_t j = 0; j < run->text_columns; j++)
        plot_field(report, "%s", run->text_column_names[j]);
    const card_values values = start_values(report, run);
    for (size_t i = 0; i < run->sample.count; i++)
        put_row(&values, i);
}

static void put_commonest_known(plot_report *report, const plot_run *run, size_t unit) {
    const uint64_t *rows = run->known_unit_rows + unit;
    size_t best = 0;
    for (size_t known = 0; known < run->known_classes; known++)
        best = rows[known * run->units] > rows[best * run->units] ? known : best;
    plot_field(report, "%s", rows[best * run->units] ? run->known_names[best] : "");
}

/* For each unit, the sampled row that lies nearest to it, counted from 1. */
static const size_t *nearest_rows(plot_report *report, const plot_run *run) {
    const esf_labels *labels = &run->sample.labels;
    size_t *nearest = PLOT_NEW(report, size_t, run->units, 1);
    for (size_t i = 0; nearest && labels->unit && labels->distance && i < run->sample.count; i++) {
        size_t *best = &nearest[labels->unit[i]];
        *best = *best == 0 || labels->distance[i] < labels->distance[*best - 1] ? i + 1 : *best;
    }
    return nearest;
}

bool plot_add_unit_cards(plot_report *report, const plot_run *run) {
    const float *codes = esf_model_values(run->model, "codes");
    const int32_t *unit_class = esf_model_values(run->model, "unit.class");
    if (run->units > MOST_UNIT_CARDS || !plot_start_cards(report, PLOT_A_UNIT))
        return run->units <= MOST_UNIT_CARDS;
    plot_field(report, "Unit");
    plot_field(report, "Rows");
    plot_field(report, "Class");
    plot_field(report, "Nearest row");
    if (run->known_unit_rows)
        plot_field(report, "Commonest label");
    const card_values values = start_values(report, run);
    const size_t *nearest = nearest_rows(report, run);
    for (size_t unit = 0; nearest && unit < run->units; unit++) {
        const plot_sample *sample = &run->sample;
        plot_card(report);
        plot_field(report, "Unit %zu", unit);
        plot_field(report, "%llu", (unsigned long long)run->unit_rows[unit]);
        plot_field(report, "%s",
                   unit_class && run->classes ? plot_class_name(run, unit_class[unit]) : "");
        if (nearest[unit] && !sample->row_names)
            plot_field(report, "%zu", sample->index[nearest[unit] - 1]);
        else
            plot_field(report, "%s", nearest[unit] ? sample->row_names[nearest[unit] - 1] : "");
        if (run->known_unit_rows)
            put_commonest_known(report, run, unit);
        put_values(&values, codes + unit * run->columns, 100);
    }
    return true;
}

void plot_add_plane_file(plot_report *report, const plot_run *run, const double *places,
                         const double spans[2]) {
    const plot_sample *sample = &run->sample;
    double *keys = PLOT_NEW(report, double, sample->count, 1);
    FILE *stream = plot_add_data_file(report, "plane.csv");
    if (!keys || !stream)
        return;
    /* Each key holds a row's number and its place in the sample, so that sorting finds both. */
    for (size_t i = 0; i < sample->count; i++)
        keys[i] = (double)(sample->index[i] * sample->count + i);
    esf_sort_numbers(keys, sample->count);
    fputs("row,x,y\n", stream);
    for (size_t rank = 0; rank < sample->count; rank++) {
        const size_t i = (size_t)keys[rank] % sample->count;
        if (isfinite(places[2 * i] + places[2 * i + 1]))
            fprintf(stream, "%zu,%.15g,%.15g\n", sample->index[i],
                    plot_rounded(places[2 * i], spans[0] / 10),
                    plot_rounded(places[2 * i + 1], spans[1] / 10));
    }
}
