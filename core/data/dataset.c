/* Making a dataset. */
#include "core/data/dataset.h"

#include "core/base/call.h"
#include "core/base/digest.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/team.h"
#include "core/data/features.h"
#include "core/data/fit.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    COMPARED_BYTES = 8192, /* of a mapped file, between ranks */
    POOLED_CELLS = 1 << 18 /* gathered in one exchange */
};

typedef struct {
    const esf_table *table;
    esf_table *own_table;
    esf_dataset_options options;
} request;

static esf_status select_columns(esf_dataset *dataset, const request *wanted,
                                 const esf_context *context) {
    const esf_table *table = wanted->table;
    if (wanted->own_table)
        return esf_select_all(table, context, &dataset->arena, &dataset->selection);
    if (wanted->options.scaling)
        return esf_select_named(table, &wanted->options, context, &dataset->arena,
                                &dataset->selection);
    return esf_select_usable(table, &wanted->options, context, &dataset->arena,
                             &dataset->selection);
}

/* Leaves the chosen numbers transformed. */
static esf_status set_scaling(esf_dataset *dataset, const request *wanted,
                              const esf_context *context) {
    esf_scaling *scaling = &dataset->scaling;
    esf_arena *arena = &dataset->arena;
    if (wanted->options.scaling) {
        esf_scaling given = *wanted->options.scaling;
        given.names = given.names ? given.names : wanted->table->names;
        *scaling = esf_scaling_copy(arena, &given);
        ESF_TRY(esf_arena_status(arena));
        ESF_TRY(esf_transform_selection(&dataset->selection, scaling->features, scaling->columns,
                                        context, arena));
    } else {
        ESF_TRY(esf_fit_scaling(&dataset->selection, &wanted->options, context, arena, scaling,
                                &dataset->scale_reason));
    }
    scaling->offset = esf_tile_copy(scaling->offset, scaling->columns, arena);
    scaling->factor = esf_tile_copy(scaling->factor, scaling->columns, arena);
    return esf_arena_status(arena);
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
        return esf_table_fail_at(chosen->table, row, chosen->columns[j],
                                 "%g lies too far from the column's centre, %g, for "
                                 "distances to be computed",
                                 esf_matrix_cell(&chosen->cells, row, j), scaling->offset[j]);
    }
    return ESF_OK;
}

static esf_status fill(esf_dataset *dataset, const request *wanted, const esf_context *context) {
    const esf_scaling *given = wanted->options.scaling;
    const esf_scale scale = given ? given->scale : wanted->options.scale;
    if ((unsigned)scale > ESF_SCALE_UNIT || (given && scale == ESF_SCALE_AUTO))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "scaling number %d cannot be applied", (int)scale);
    if (given)
        ESF_REQUIRE(given->offset, given->factor);
    dataset->kernels = ESF_KERNELS(esf_scale_kernels, context->isa);
    const esf_table *table = wanted->table;
    const size_t compared = esf_min(table->mapped_bytes, COMPARED_BYTES);
    ESF_TRY(esf_team_require_same(context, esf_digest(0, table->mapping, compared), "the data"));
    ESF_TRY(esf_team_require_same(context,
                                  table->cells.rows * ESF_MAX_COLUMNS + table->cells.columns,
                                  "the size of the data"));
    ESF_TRY(select_columns(dataset, wanted, context));
    ESF_TRY(set_scaling(dataset, wanted, context));
    ESF_TRY(esf_lay_out_features(&dataset->selection, &dataset->scaling, context, &dataset->arena));
    ESF_TRY(check_reach(dataset, context));
    ESF_TRY(esf_dataset_survey(dataset, context));
    if (!given)
        dataset->scaling.wild_cells = dataset->findings.wild_cells;
    return esf_dataset_prepare_rows(dataset, context);
}

static esf_status create(const request *wanted, const esf_context *context, esf_dataset **dataset) {
    esf_arena arena = {0};
    esf_dataset *made = ESF_NEW(&arena, esf_dataset, 1, 1);
    if (!made) {
        esf_table_free(wanted->own_table);
        return ESF_ERROR_MEMORY;
    }
    static atomic_uint_least64_t datasets_made;
    *made =
        (esf_dataset){.arena = arena, .serial = ++datasets_made, .own_table = wanted->own_table};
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
    if (wanted.options.scaling && !wanted.options.scaling->names)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the scaling has no names to match columns by");
    return create(&wanted, context, dataset);
}

esf_status esf_dataset_from_table_scaled(const esf_table *table, const esf_scaling *scaling,
                                         const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    ESF_REQUIRE(scaling);
    return esf_dataset_from_table(table, &(esf_dataset_options){.scaling = scaling}, context,
                                  dataset);
}

esf_status esf_dataset_from_floats(const float *rows, size_t n, size_t d, esf_scale scale,
                                   const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    return create_from_floats(rows, n, d, (request){.options.scale = scale}, context, dataset);
}

esf_status esf_dataset_from_floats_scaled(const float *rows, size_t n, const esf_scaling *scaling,
                                          const esf_context *context, esf_dataset **dataset) {
    ESF_TRY(clear(dataset));
    ESF_REQUIRE(scaling);
    return create_from_floats(rows, n, scaling->columns, (request){.options.scaling = scaling},
                              context, dataset);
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

const esf_table *esf_dataset_table(const esf_dataset *dataset) {
    return dataset ? dataset->selection.table : NULL;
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
