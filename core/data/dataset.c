/* Making a dataset. */
#include "core/data/dataset.h"

#include "core/base/call.h"
#include "core/base/digest.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/team.h"
#include "core/data/scaling.h"

#include <math.h>
#include <string.h>

enum {
    COMPARED_BYTES = 8192, /* of a mapped file, between ranks */
    POOLED_CELLS = 1 << 18 /* gathered in one exchange */
};

typedef struct {
    const esf_table *table;
    esf_table *own_table;
    esf_dataset_options options;
    const esf_scaling *scaling; /* NULL to fit one */
} request;

static esf_status select_columns(esf_dataset *dataset, const request *wanted,
                                 const esf_context *context) {
    const esf_table *table = dataset->table;
    if (wanted->own_table)
        return esf_select_named(table, NULL, table->cells.columns, context, &dataset->arena,
                                &dataset->selection);
    if (wanted->scaling)
        return esf_select_named(table, wanted->scaling->names, wanted->scaling->columns, context,
                                &dataset->arena, &dataset->selection);
    return esf_select_usable(table, &wanted->options, context, &dataset->arena,
                             &dataset->selection);
}

static bool equals(const void *subject, size_t j, double value) {
    (void)j;
    return value == *(const double *)subject;
}

static esf_status refuse_fill_values(const esf_dataset *dataset, const esf_context *context) {
    const esf_selection *chosen = &dataset->selection;
    const esf_matrix weighted = esf_weighted_cells(chosen);
    for (size_t j = 0; j < chosen->count; j++) {
        const double value = esf_find_fill_value(&weighted, j, &chosen->counted[j]);
        if (value == 0)
            continue;
        size_t row = 0;
        ESF_TRY(esf_find_cell(&chosen->cells, j, equals, &value, context, &row));
        return esf_table_fail_at(
            dataset->table, row, chosen->columns[j],
            "beside %g the column's other numbers would be lost; if it marks a "
            "missing cell, declare it with `missing` or make it NaN, and "
            "otherwise choose a `scale`",
            value);
    }
    return ESF_OK;
}

static esf_status fit_scaling(esf_dataset *dataset, esf_scale scale, const esf_context *context,
                              double *offset, double *factor) {
    const esf_selection *chosen = &dataset->selection;
    const esf_matrix weighted = esf_weighted_cells(chosen);
    if (scale == ESF_SCALE_AUTO) {
        ESF_TRY(refuse_fill_values(dataset, context));
        scale = esf_choose_scale(&weighted, chosen->counted, &dataset->scale_reason);
    }
    if (esf_scale_needs_moments(scale))
        ESF_TRY(esf_measure_moments(&weighted, context, chosen->counted));
    dataset->scaling.scale = scale;
    dataset->scaling.distance_unit =
        esf_fit_scale(scale, &weighted, chosen->counted, offset, factor);
    return ESF_OK;
}

static esf_status set_scaling(esf_dataset *dataset, const request *wanted,
                              const esf_context *context) {
    const size_t d = dataset->selection.count;
    const esf_scaling *given = wanted->scaling;
    double *offset = ESF_NEW(&dataset->arena, double, esf_tile_period(d), 1);
    double *factor = ESF_NEW(&dataset->arena, double, esf_tile_period(d), 1);
    const char **names = ESF_NEW(&dataset->arena, const char *, d, 1);
    ESF_TRY(esf_arena_status(&dataset->arena));
    for (size_t j = 0; j < d; j++)
        names[j] = dataset->table->names[dataset->selection.columns[j]];
    if (given) {
        dataset->scaling = *given;
        for (size_t j = 0; j < d; j++) {
            offset[j] = given->offset[j];
            factor[j] = given->factor[j];
            if (given->names)
                names[j] = esf_arena_copy_text(&dataset->arena, given->names[j]);
        }
    } else {
        ESF_TRY(fit_scaling(dataset, wanted->options.scale, context, offset, factor));
    }
    esf_tile_repeat(offset, d);
    esf_tile_repeat(factor, d);
    dataset->scaling.columns = d;
    dataset->scaling.names = names;
    dataset->scaling.offset = offset;
    dataset->scaling.factor = factor;
    return esf_arena_status(&dataset->arena);
}

static bool out_of_reach(const void *subject, size_t j, double value) {
    const esf_scaling *scaling = subject;
    return !isnan(value) &&
           !(fabs((value - scaling->offset[j]) * scaling->factor[j]) <= ESF_LARGEST_SCALED);
}

static esf_status check_reach(const esf_dataset *dataset, const esf_context *context) {
    const esf_selection *chosen = &dataset->selection;
    const esf_scaling *scaling = &dataset->scaling;
    for (size_t j = 0; scaling->scale != ESF_SCALE_UNIT && j < chosen->count; j++) {
        const double low = chosen->statistics[j].low, high = chosen->statistics[j].high;
        if (low > high || (!out_of_reach(scaling, j, low) && !out_of_reach(scaling, j, high)))
            continue;
        size_t row = 0;
        ESF_TRY(esf_find_cell(&chosen->cells, j, out_of_reach, scaling, context, &row));
        return esf_table_fail_at(dataset->table, row, chosen->columns[j],
                                 "%g lies too far from the column's centre, %g, for "
                                 "distances to be computed",
                                 esf_matrix_cell(&chosen->cells, row, j), scaling->offset[j]);
    }
    return ESF_OK;
}

static esf_status count_incomplete_rows(esf_dataset *dataset, const esf_context *context) {
    const esf_selection *chosen = &dataset->selection;
    for (size_t j = 0; j < chosen->count; j++)
        if (chosen->statistics[j].missing > 0)
            return esf_count_incomplete_rows(&chosen->cells, context, &dataset->incomplete_rows,
                                             &dataset->empty_rows);
    return ESF_OK;
}

static esf_status fill(esf_dataset *dataset, const request *wanted, const esf_context *context) {
    const esf_scale scale = wanted->scaling ? wanted->scaling->scale : wanted->options.scale;
    if ((unsigned)scale > ESF_SCALE_UNIT || (wanted->scaling && scale == ESF_SCALE_AUTO))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "scaling number %d cannot be applied", (int)scale);
    dataset->kernels = ESF_KERNELS(esf_scale_kernels, context->isa);
    const esf_table *table = dataset->table;
    const esf_matrix *cells = &table->cells;
    const size_t compared = esf_min(table->mapped_bytes, COMPARED_BYTES);
    ESF_TRY(esf_team_require_same(context, esf_digest(0, table->mapping, compared), "the data"));
    ESF_TRY(esf_team_require_same(context, cells->rows * ESF_MAX_COLUMNS + cells->columns,
                                  "the size of the data"));
    ESF_TRY(select_columns(dataset, wanted, context));
    ESF_TRY(set_scaling(dataset, wanted, context));
    ESF_TRY(check_reach(dataset, context));
    ESF_TRY(count_incomplete_rows(dataset, context));
    return esf_dataset_prepare_rows(dataset, context);
}

static esf_status create(const request *wanted, const esf_context *context, esf_dataset **dataset) {
    esf_arena arena = {0};
    esf_dataset *made = ESF_NEW(&arena, esf_dataset, 1, 1);
    if (!made) {
        esf_table_free(wanted->own_table);
        return ESF_ERROR_MEMORY;
    }
    *made = (esf_dataset){.arena = arena, .table = wanted->table, .own_table = wanted->own_table};
    esf_call call;
    esf_status status = esf_call_begin(&call, context);
    if (status == ESF_OK)
        status = esf_call_end(&call, fill(made, wanted, &call.context));
    if (status == ESF_OK)
        *dataset = made;
    else
        esf_dataset_free(made);
    return status;
}

static esf_status create_from_floats(const float *rows, size_t n, size_t d, request wanted,
                                     const esf_context *context, esf_dataset **dataset) {
    if (!rows || n == 0 || d == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a dataset needs at least one row and one column");
    if (n > PTRDIFF_MAX / sizeof *rows / d)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu rows of %zu floats cannot be in memory", n, d);
    ESF_TRY(esf_table_create("the data", d, ESF_CELL_F32, &wanted.own_table));
    wanted.own_table->cells.base = (const char *)rows;
    wanted.own_table->cells.rows = n;
    wanted.table = wanted.own_table;
    return create(&wanted, context, dataset);
}

static esf_status clear(esf_dataset **dataset) {
    ESF_REQUIRE(dataset);
    *dataset = NULL;
    return ESF_OK;
}

esf_status esf_dataset_from_table(const esf_table *table, const esf_dataset_options *options,
                                  const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    ESF_REQUIRE(table);
    const request wanted = {.table = table,
                            .options = options ? *options : (esf_dataset_options){0}};
    return create(&wanted, context, dataset);
}

esf_status esf_dataset_from_table_scaled(const esf_table *table, const esf_scaling *scaling,
                                         const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    ESF_REQUIRE(table && scaling && scaling->offset && scaling->factor);
    if (!scaling->names)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the scaling has no names to match columns by");
    return create(&(request){.table = table, .scaling = scaling}, context, dataset);
}

esf_status esf_dataset_from_floats(const float *rows, size_t n, size_t d, esf_scale scale,
                                   const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    return create_from_floats(rows, n, d, (request){.options.scale = scale}, context, dataset);
}

esf_status esf_dataset_from_floats_scaled(const float *rows, size_t n, const esf_scaling *scaling,
                                          const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    ESF_REQUIRE(scaling && scaling->offset && scaling->factor);
    return create_from_floats(rows, n, scaling->columns, (request){.scaling = scaling}, context,
                              dataset);
}

void esf_dataset_free(esf_dataset *dataset) {
    if (!dataset)
        return;
    esf_table_free(dataset->own_table);
    esf_arena_free(&dataset->arena);
}

/* The other ranks leave a row at zero, so the sum has its owner's bits. */
static esf_status pool_rows(const esf_dataset *dataset, const size_t *indices, size_t count,
                            const esf_context *context, int64_t *pool, float *rows) {
    const size_t row_bytes = esf_dataset_columns(dataset) * sizeof *rows;
    const size_t words = esf_divide_up(count * row_bytes, sizeof *pool);
    memset(pool, 0, words * sizeof *pool);
    for (size_t i = 0; i < count; i++) {
        if (!esf_owns_row(context, esf_dataset_rows(dataset), indices[i]))
            continue;
        esf_dataset_gather(dataset, &indices[i], 1, rows);
        memcpy((char *)pool + i * row_bytes, rows, row_bytes);
    }
    /* Two ranks may each hold half of a word, and no carry joins the halves. */
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, pool, words));
    memcpy(rows, pool, count * row_bytes);
    return ESF_OK;
}

esf_status esf_dataset_gather_together(const esf_dataset *dataset, const size_t *indices,
                                       size_t count, const esf_context *context, float *rows) {
    if (!context->team) {
        esf_dataset_gather(dataset, indices, count, rows);
        return ESF_OK;
    }
    const size_t d = dataset->selection.count;
    const size_t step = esf_divide_up(POOLED_CELLS, d);
    esf_arena arena = {0};
    int64_t *pool = ESF_NEW(&arena, int64_t, step, esf_divide_up(d, 2));
    esf_status status = esf_arena_status(&arena);
    for (size_t first = 0; status == ESF_OK && first < count; first += step)
        status = pool_rows(dataset, indices + first, esf_min(step, count - first), context, pool,
                           rows + first * d);
    esf_arena_free(&arena);
    return status;
}

size_t esf_dataset_rows(const esf_dataset *dataset) {
    return dataset ? dataset->selection.cells.rows : 0;
}

size_t esf_dataset_columns(const esf_dataset *dataset) {
    return dataset ? dataset->selection.count : 0;
}

const esf_scaling *esf_dataset_scaling(const esf_dataset *dataset) {
    return dataset ? &dataset->scaling : NULL;
}

const double *esf_dataset_weights(const esf_dataset *dataset) {
    return dataset && dataset->selection.weights ? dataset->selection.weights->of_row : NULL;
}

const char *esf_dataset_scale_reason(const esf_dataset *dataset) {
    return dataset ? dataset->scale_reason : NULL;
}

size_t esf_dataset_left_out(const esf_dataset *dataset, const esf_left_out **columns) {
    if (columns)
        *columns = dataset ? dataset->selection.left_out : NULL;
    return dataset ? dataset->selection.left_out_count : 0;
}

size_t esf_dataset_incomplete_rows(const esf_dataset *dataset) {
    return dataset ? dataset->incomplete_rows : 0;
}

size_t esf_dataset_empty_rows(const esf_dataset *dataset) {
    return dataset ? dataset->empty_rows : 0;
}
