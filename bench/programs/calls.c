/* The C side of bench/peers/python_peers.py: the calls that the Python package makes, timed.
 *
 *     esfera-calls ROWS.npy THREADS NETWORK [OPTION VALUE]...
 *
 * Prints the seconds of a fit with its labels, of a prediction, and of a search among the first
 * rows. Each is that of a second run, as Python's process is warm too. */
#include "core/base/arena.h"
#include "core/base/error.h"

#include <esfera.h>
#include <stdlib.h>
#include <time.h>

enum {
    SEARCHED_CODES = 1024,
    FIRST_OPTION = 4
};

typedef struct {
    esf_array rows;
    esf_options *options;
    esf_context context;
    esf_model *model;
} job;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void check(esf_status status) {
    if (status == ESF_OK)
        return;
    fprintf(stderr, "%s\n", esf_last_error());
    exit(EXIT_FAILURE);
}

static esf_array load_rows(const char *path, esf_arena *arena) {
    esf_table *table = NULL;
    check(esf_table_read(path, NULL, NULL, &table));
    const size_t rows = esf_table_rows(table), columns = esf_table_columns(table);
    float *cells = ESF_NEW(arena, float, rows, columns);
    double *column = ESF_NEW(arena, double, rows, 1);
    check(esf_arena_status(arena));
    for (size_t j = 0; j < columns; j++) {
        check(esf_table_numbers(table, j, 0, rows, column));
        for (size_t i = 0; i < rows; i++)
            cells[i * columns + j] = (float)column[i];
    }
    esf_table_free(table);
    return (esf_array){cells,
                       ESF_CELL_F32,
                       rows,
                       columns,
                       (ptrdiff_t)(columns * sizeof *cells),
                       .column_stride = sizeof *cells};
}

/* Trains first, if the job has no model. */
static double time_labels(job *work) {
    const double start = now();
    esf_table *table = NULL;
    esf_dataset *dataset = NULL;
    esf_labels *labels = NULL;
    esf_run_plan plan = {.scaling = esf_model_scaling(work->model)};
    check(esf_table_from_array(&work->rows, &table));
    const esf_run run = {.table = table};
    if (!work->model)
        check(esf_options_plan(work->options, &plan));
    check(esf_run_scale(&run, &plan, &work->context, &dataset));
    if (!work->model)
        check(esf_run_train(&run, work->options, dataset, &work->context, NULL, &work->model));
    const unsigned outputs = esf_model_classes(work->model) == 0 ? ESF_OUTPUT_UNIT
                             : plan.scaling                      ? ESF_OUTPUT_CLASS
                                            : ESF_OUTPUT_CLASS | ESF_OUTPUT_CONFIDENCE |
                                                  ESF_OUTPUT_OUTLIER; /* as a fit keeps */
    check(esf_labels_create(outputs, work->rows.rows, &labels));
    check(esf_predict(work->model, dataset, 0, work->rows.rows, &work->context, labels));
    esf_labels_free(labels);
    esf_dataset_free(dataset);
    esf_table_free(table);
    return now() - start;
}

static double time_search(const job *work) {
    const double start = now();
    const esf_array *rows = &work->rows;
    esf_arena arena = {0};
    const esf_matches matches = {.winner = ESF_NEW(&arena, uint32_t, rows->rows, 1),
                                 .score = ESF_NEW(&arena, float, rows->rows, 1)};
    check(esf_search(rows->cells, rows->rows, rows->cells, SEARCHED_CODES, rows->columns,
                     ESF_METRIC_EUCLIDEAN, &work->context, &matches));
    esf_arena_free(&arena);
    return now() - start;
}

int main(int count, char **words) {
    if (count < FIRST_OPTION || count % 2 != 0)
        check(ESF_FAIL(ESF_ERROR_ARGUMENT, "usage: ROWS.npy THREADS NETWORK [OPTION VALUE]..."));
    esf_arena arena = {0};
    job work = {load_rows(words[1], &arena), .context.threads = strtoul(words[2], NULL, 10)};
    if (work.rows.rows < SEARCHED_CODES)
        check(ESF_FAIL(ESF_ERROR_INPUT, "there must be at least %d rows", SEARCHED_CODES));
    check(esf_options_create(words[3], &work.options));
    check(esf_options_add(work.options, esf_dataset_option_table()));
    for (int i = FIRST_OPTION; i < count; i += 2)
        check(esf_options_set_text(work.options, words[i], words[i + 1]));
    for (int round = 0; round < 2; round++) {
        const double fit = time_labels(&work), predict = time_labels(&work);
        const double search = time_search(&work);
        if (round > 0)
            printf("%f %f %f\n", fit, predict, search);
        esf_model_free(work.model);
        work.model = NULL;
    }
    esf_options_free(work.options);
    esf_arena_free(&arena);
    return 0;
}
