/* The data of a workload. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "validate/run_workload.h"

#include <math.h>

enum {
    USUAL_CLASSES = 8,
    USUAL_SEPARATION = 2,
    ONE_MISSING_CELL_IN = 20
};

static esf_status draw_blobs(const esf_workload *workload, esf_dims shape, esf_generated *made,
                             float *rows) {
    const size_t blobs = made->truth.classes;
    double *centres = ESF_NEW(&made->arena, double, blobs, shape.d);
    ESF_TRY(esf_arena_status(&made->arena));
    const double separation = workload->separation > 0 ? workload->separation : USUAL_SEPARATION;
    esf_random random = esf_random_stream(made->problem.seed, "workload blobs", 0);
    for (size_t i = 0; i < blobs * shape.d; i++)
        centres[i] = separation * esf_random_normal(&random);
    for (size_t row = 0; row < shape.n; row++) {
        const size_t blob = esf_random_below(&random, blobs);
        made->truth.class_of_row[row] = (int32_t)blob;
        for (size_t j = 0; j < shape.d; j++)
            rows[row * shape.d + j] =
                (float)(centres[blob * shape.d + j] + esf_random_normal(&random));
    }
    return ESF_OK;
}

/* Mostly linear, with a bend that takes a hidden layer. */
static double target_of(const float *row, size_t d) {
    return row[0] - (double)row[d / 2] / 2 + fabsf(row[d - 1]);
}

static void blank_cells(float *cells, size_t count, uint64_t seed) {
    esf_random random = esf_random_stream(seed, "workload gaps", 0);
    for (size_t i = 0; i < count; i++)
        if (esf_random_below(&random, ONE_MISSING_CELL_IN) == 0)
            cells[i] = NAN;
}

void esf_generated_classes(esf_generated *made, size_t rows, size_t classes) {
    made->truth.rows = rows;
    made->truth.classes = classes;
    made->truth.class_of_row = ESF_NEW(&made->arena, int32_t, rows, 1);
    made->truth.names = (char **)esf_arena_numerals(&made->arena, classes);
}

static esf_status generate(const esf_workload *workload, esf_dims shape, const esf_context *context,
                           esf_generated *made) {
    float *rows = ESF_NEW(&made->arena, float, shape.n, shape.d);
    double *target = ESF_NEW(&made->arena, double, shape.n, 1);
    esf_generated_classes(made, shape.n, workload->classes ? workload->classes : USUAL_CLASSES);
    ESF_TRY(esf_arena_status(&made->arena));
    ESF_TRY(workload->draw
                ? workload->draw(shape, made->problem.seed, rows, made->truth.class_of_row)
                : draw_blobs(workload, shape, made, rows));
    for (size_t row = 0; row < shape.n; row++)
        target[row] = target_of(rows + row * shape.d, shape.d);
    if (workload->missing_cells)
        blank_cells(rows, shape.n * shape.d, made->problem.seed);
    ESF_TRY(
        esf_dataset_from_floats(rows, shape.n, shape.d, workload->scale, context, &made->dataset));
    made->problem.dataset = made->dataset;
    made->problem.truth = &made->truth;
    made->problem.target = target;
    return ESF_OK;
}

esf_status esf_workload_generate(const esf_workload *workload, esf_size size, uint64_t seed,
                                 const esf_context *context, esf_generated *generated) {
    const esf_dims shape = workload->shapes[size];
    *generated = (esf_generated){
        .problem = {.k = esf_min(shape.k, shape.n), .seed = seed, .variant = workload->variant}};
    if (shape.n == 0 || shape.d == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the workload %s lacks a shape", workload->name);
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, generate(workload, shape, &call.context, generated));
}

void esf_generated_free(esf_generated *generated) {
    esf_dataset_free(generated->dataset);
    esf_arena_free(&generated->arena);
    *generated = (esf_generated){0};
}
