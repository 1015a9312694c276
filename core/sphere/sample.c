#include "core/sphere/sample.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/search/principal.h"
#include "core/sphere/fill.h"
#include "core/sphere/pieces.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLE_ROWS = 24000,  /* gives a class of one row in a thousand two dozen */
    FEWEST_ROWS = 2000,   /* in the sample of a very wide table */
    MOST_CELLS = 1 << 23, /* in the sample otherwise */
    SURVEY_ROWS = 2000,   /* enough to find rounded columns and the principal axes */
    FEWEST_LEVELS = 5,    /* a column with fewer values holds kinds, not rounded amounts */
    PRINCIPAL_ROUNDS = 4
};

static size_t drop_empty_rows(float *rows, size_t n, size_t d) {
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        size_t j = 0;
        while (j < d && isnan(rows[i * d + j]))
            j++;
        if (j < d && kept++ < i)
            memcpy(rows + (kept - 1) * d, rows + i * d, d * sizeof *rows);
    }
    return kept;
}

/* The step to which a column was rounded, or 0 if its values seldom repeat. */
static esf_status rounding_step(const esf_points *survey, size_t column, float *step) {
    float values[SURVEY_ROWS];
    uint32_t order[SURVEY_ROWS];
    for (size_t i = 0; i < survey->n; i++)
        values[i] = esf_point(survey, i)[column];
    ESF_TRY(esf_sort_order(values, survey->n, order));
    size_t levels = 1;
    float least = INFINITY;
    for (size_t i = 1; i < survey->n; i++) {
        const float rise = values[order[i]] - values[order[i - 1]];
        levels += rise > 0;
        least = rise > 0 && rise < least ? rise : least;
    }
    *step = levels >= FEWEST_LEVELS && 2 * levels < survey->n ? least : 0;
    return ESF_OK;
}

/* Rounding leaves empty lanes between the values, which would pass for valleys. */
static esf_status undo_rounding(const esf_points *survey, esf_random *random, esf_arena *arena,
                                esf_points *points) {
    float *blurred = NULL;
    for (size_t j = 0; j < points->d; j++) {
        float step = 0;
        ESF_TRY(rounding_step(survey, j, &step));
        if (step == 0)
            continue;
        if (!blurred)
            blurred = esf_arena_copy(arena, points->values, points->n * points->d, sizeof(float));
        if (!blurred)
            return ESF_ERROR_MEMORY;
        points->values = blurred;
        uint64_t bits = 0;
        for (size_t i = 0; i < points->n; i++, bits >>= 16) {
            bits = i % 4 ? bits : esf_random_bits(random);
            blurred[i * points->d + j] += step * ((float)(uint16_t)bits / UINT16_MAX - 0.5F);
        }
    }
    return ESF_OK;
}

static esf_status keep_principal_axes(const esf_points *survey, const esf_context *context,
                                      esf_arena *arena, esf_points *points) {
    float variance[ESF_MOST_AXES];
    esf_principal principal = {ESF_MOST_AXES, PRINCIPAL_ROUNDS, .variance = variance};
    principal.mean = ESF_NEW(arena, float, points->d, 1);
    principal.axes = ESF_NEW(arena, float, ESF_MOST_AXES, points->d);
    float *projected = ESF_NEW(arena, float, points->n, ESF_MOST_AXES);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_principal_axes(survey->values, survey->n, survey->d, context, &principal));
    ESF_TRY(esf_scores(points->values, points->n, principal.axes, ESF_MOST_AXES, points->d,
                       ESF_METRIC_DOT, context, projected));
    *points = (esf_points){projected, points->n, ESF_MOST_AXES};
    return ESF_OK;
}

/* `indices` is scratch. */
static esf_status prepare_points(size_t *indices, esf_random *random, const esf_context *context,
                                 esf_arena *arena, esf_sphere_sample *sample) {
    const size_t d = sample->rows.d;
    const size_t count = esf_min(sample->rows.n, SURVEY_ROWS);
    float *surveyed = ESF_NEW(arena, float, count, d);
    ESF_TRY(esf_arena_status(arena));
    esf_random_sample(random, sample->rows.n, count, indices);
    for (size_t i = 0; i < count; i++)
        memcpy(surveyed + i * d, esf_point(&sample->rows, indices[i]), d * sizeof(float));
    const esf_points survey = {surveyed, count, d};
    sample->points = sample->rows;
    /* Axes that mix many columns have no lanes. */
    return d > ESF_MOST_AXES ? keep_principal_axes(&survey, context, arena, &sample->points)
                             : undo_rounding(&survey, random, arena, &sample->points);
}

esf_status esf_sphere_sample_draw(const esf_dataset *dataset, uint64_t seed,
                                  const esf_context *context, esf_arena *arena,
                                  esf_sphere_sample *sample) {
    const size_t d = esf_dataset_columns(dataset);
    const size_t most = esf_min(SAMPLE_ROWS, esf_max(FEWEST_ROWS, MOST_CELLS / d));
    size_t n = esf_min(esf_dataset_rows(dataset), most);
    size_t *indices = ESF_NEW(arena, size_t, n, 1);
    float *rows = ESF_NEW(arena, float, n, d);
    ESF_TRY(esf_arena_status(arena));
    esf_random random = esf_random_stream(seed, "sphere sample", 0);
    esf_random_sample(&random, esf_dataset_rows(dataset), n, indices);
    esf_dataset_gather(dataset, indices, n, rows);
    n = drop_empty_rows(rows, n, d);
    if (n == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "too few rows have any value to learn from");
    ESF_TRY(esf_fill_missing(rows, n, d, &random, context));
    sample->rows = (esf_points){rows, n, d};
    return prepare_points(indices, &random, context, arena, sample);
}
