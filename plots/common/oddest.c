/* The table of the oddest rows, and what is odd about each. */
#include "plots/charts.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ODD_CELLS = 2,
    ROWS_FOR_AN_ODD_ONE = 4 /* so that a small table is not listed whole */
};

/* Of a column's variance: the least that a class is taken to have. */
static const double VARIANCE_FLOOR = 0.05;
/* Of the oddest cell's departure, which another needs to be mentioned too. */
static const double WORTH_MENTIONING = 0.5;

/* What a row is compared with: its class's mean, or without a class its prototype. */
static double usual_cell(const plot_run *run, size_t i, size_t column, double *variance) {
    const esf_labels *labels = &run->sample.labels;
    const int32_t c = labels->class_index ? labels->class_index[i] : ESF_NO_CLASS;
    const float *codes = esf_model_values(run->model, "codes");
    *variance = 1;
    if (c == ESF_NO_CLASS)
        return codes && labels->unit ? codes[labels->unit[i] * run->columns + column] : NAN;
    const size_t cell = (size_t)c * run->columns + column;
    *variance = run->class_deviation[cell] * run->class_deviation[cell] +
                VARIANCE_FLOOR * plot_spread_of(run, column).variance;
    return run->class_mean[cell];
}

static const char *odd_cells(plot_report *report, const plot_run *run, size_t i,
                             double *departure) {
    const float *row = run->sample.rows + i * run->columns;
    double variance = 0, largest = 0;
    for (size_t j = 0; j < run->columns; j++) {
        const double gap = fabs(row[j] - usual_cell(run, i, j, &variance));
        departure[j] = gap > 0 && variance > 0 ? gap / sqrt(variance) : 0;
        largest = fmax(largest, departure[j]);
    }
    const char *cells[MOST_ODD_CELLS];
    size_t count = 0;
    while (count < MOST_ODD_CELLS) {
        size_t j = 0;
        for (size_t other = 1; other < run->columns; other++)
            j = departure[other] > departure[j] ? other : j;
        if (departure[j] <= WORTH_MENTIONING * largest)
            break;
        departure[j] = 0;
        const char *own = plot_mean_text(report, run, j, row[j]);
        const char *usual = plot_mean_text(report, run, j, usual_cell(run, i, j, &variance));
        if (strcmp(own, usual) == 0)
            break;
        cells[count++] =
            plot_format(report, "%s %s (usually %s)", run->column_names[j], own, usual);
    }
    return count ? plot_list(report, cells, count) : "few rows lie near it";
}

/* The row's name, known label and other text. */
static const char *identity(plot_report *report, const plot_run *run, size_t i) {
    const plot_sample *sample = &run->sample;
    const char *text = sample->row_names ? sample->row_names[i] : "";
    for (size_t j = 0; j <= run->text_columns; j++) {
        const char *cell = j > 0 ? sample->texts[i * run->text_columns + j - 1]
                           : sample->known_class && sample->known_class[i] >= 0
                               ? run->known_names[sample->known_class[i]]
                               : "";
        text = plot_format(report, "%s%s%s", text, *text && *cell ? ", " : "", cell);
    }
    return text;
}

void plot_add_oddest_rows(plot_report *report, const plot_run *run) {
    const plot_sample *sample = &run->sample;
    const size_t count =
        esf_min(sample->odd_count, esf_max(run->rows / ROWS_FOR_AN_ODD_ONE, run->wild_rows));
    double *departure = PLOT_NEW(report, double, run->columns, 1);
    if (count == 0 || !departure || (run->largest_distance == 0 && run->wild_rows == 0))
        return;
    const bool nameless = plot_columns_are_nameless(run), explained = !nameless || run->wild_rows;
    const bool identified = sample->row_names || sample->known_class || run->text_columns;
    const size_t numbers = run->classes ? 3 : 2;
    plot_add_table(
        report, "The oddest rows",
        plot_format(
            report, "Of the whole table. %s%s",
            sample->labels.outlier ? "An ordinary row scores about 0.5, and an outlier above 1."
                                   : "They lie farthest from their prototypes.",
            nameless ? ""
                     : " Usual values are those of the row's class, or else of its prototype."),
        numbers + identified + explained);
    plot_prose_from(report, numbers);
    PLOT_CELLS(report, "Row", sample->labels.outlier ? "Outlier score" : "Distance");
    plot_cells(report, (const char *[]){"Class"}, run->classes > 0);
    plot_cells(
        report,
        (const char *[]){sample->row_names || run->text_columns ? "What it is" : "Known label"},
        identified);
    plot_cells(report, (const char *[]){"What is odd"}, explained);
    for (const size_t *i = sample->oddest; i < sample->oddest + count; i++) {
        PLOT_CELLS(report, plot_format(report, "%zu", sample->index[*i]),
                   plot_quantity(report, sample->labels.outlier ? sample->labels.outlier[*i]
                                                                : sample->labels.distance[*i]));
        if (run->classes)
            PLOT_CELLS(report, plot_class_name(run, sample->labels.class_index[*i]));
        if (identified)
            PLOT_CELLS(report, identity(report, run, *i));
        if (explained)
            PLOT_CELLS(report, *sample->wild_cells[*i] || nameless
                                   ? sample->wild_cells[*i]
                                   : odd_cells(report, run, *i, departure));
    }
}
