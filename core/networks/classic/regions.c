#include "core/networks/classic/regions.h"

#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"

#include <math.h>

enum {
    MEASURED_AT_ONCE = 16,
    EXPECTED_ROWS = 6000 /* sways only the speed */
};

/* The least of a few values, so many that it tends to lie a little above the rank. */
static float choose_pivot(const float *values, size_t count, size_t rank) {
    const size_t stride = 2 * (rank + 1);
    float pivot = values[count / 2];
    for (size_t i = stride; i + stride < count; i += stride)
        pivot = values[i] < pivot ? values[i] : pivot;
    return pivot;
}

/* The value that sorting would leave at `rank`. Overwrites the values. */
static float select_rank(float *values, size_t count, size_t rank) {
    for (;;) {
        const float pivot = choose_pivot(values, count, rank);
        size_t below = 0;
        size_t above = 0;
        for (size_t i = 0; i < count; i++) {
            below += values[i] < pivot;
            above += values[i] > pivot;
        }
        if (rank >= below && rank < count - above)
            return pivot;
        const float side = rank < below ? -1 : 1;
        rank -= rank < below ? 0 : count - above;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const float value = values[i];
            values[kept] = value;
            kept += side * value > side * pivot;
        }
        count = kept;
    }
}

/* Leaves out blank rows, and puts a missing cell at the centre of the ball. */
static size_t complete_rows(float *rows, size_t count, size_t columns) {
    size_t kept = 0;
    for (const float *row = rows; row < rows + count * columns; row += columns) {
        if (esf_row_is_blank(row, columns))
            continue;
        for (size_t j = 0; j < columns; j++)
            rows[kept * columns + j] = isnan(row[j]) ? 0 : row[j];
        kept++;
    }
    return kept;
}

typedef struct {
    const esf_ball *ball;
    size_t count;
    size_t *indices;
    float *places;
    float *distance2; /* from a few places to all */
} sample;

static esf_status measure_radii(const sample *drawn, double neighbourhood,
                                const esf_context *context, float *radius) {
    const size_t columns = drawn->ball->columns;
    /* Rank 0 is the region's own row. */
    const size_t neighbours = (size_t)round(neighbourhood * (double)drawn->count);
    const size_t rank = esf_clamp(neighbours, 1, drawn->count - 1);
    for (size_t first = 0; first < drawn->count; first += MEASURED_AT_ONCE) {
        const esf_pairing pairing = {.rows = drawn->places + first * columns,
                                     .codes = drawn->places,
                                     .n = esf_min(drawn->count - first, MEASURED_AT_ONCE),
                                     .k = drawn->count,
                                     .d = columns};
        drawn->ball->kernels->scores(&pairing, drawn->distance2);
        for (size_t i = 0; i < pairing.n; i++)
            radius[first + i] =
                sqrtf(select_rank(drawn->distance2 + i * drawn->count, drawn->count, rank));
        ESF_TRY(esf_progress(context, "measure", first + pairing.n, drawn->count));
    }
    return ESF_OK;
}

static esf_status draw_sample(sample *drawn, esf_random *random) {
    const size_t wanted = drawn->count;
    esf_random_sample(random, esf_dataset_rows(drawn->ball->dataset), wanted, drawn->indices);
    esf_ball_gather(drawn->ball, drawn->indices, wanted, drawn->places);
    drawn->count = complete_rows(drawn->places, wanted, drawn->ball->columns);
    if (drawn->count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "none of %zu sampled rows has a single cell", wanted);
    return ESF_OK;
}

esf_status esf_regions_sample(const esf_ball *ball, const esf_classic_parameters *parameters,
                              const esf_context *context, esf_random *random, esf_arena *arena,
                              esf_regions *regions) {
    const size_t count = esf_min(esf_dataset_rows(ball->dataset), parameters->sample_rows);
    sample drawn = {ball, count, ESF_NEW(arena, size_t, count, 1),
                    ESF_NEW(arena, float, count, ball->columns),
                    ESF_NEW(arena, float, MEASURED_AT_ONCE, count)};
    *regions = (esf_regions){.radius = ESF_NEW(arena, float, count, 1)};
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(draw_sample(&drawn, random));
    ESF_TRY(measure_radii(&drawn, parameters->neighbourhood, context, regions->radius));
    return esf_codebook_prepare(drawn.places, drawn.count, ball->columns, ESF_METRIC_EUCLIDEAN,
                                EXPECTED_ROWS, &(esf_context){.isa = context->isa, .threads = 1},
                                &regions->places);
}
