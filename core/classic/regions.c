#include "core/classic/regions.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <math.h>

/* A radius that no sphere has asked for yet. Most are never needed. */
static const float UNMEASURED = -1;

static void measure_from(const esf_regions *regions, const float *place) {
    const esf_pairing pairing = {regions->places,        place, regions->count, 1,
                                 regions->ball->columns, false};
    regions->ball->kernels->scores(&pairing, regions->distance2);
}

/* The value that sorting would leave at `rank`. Overwrites the values. */
static float select_rank(float *values, size_t count, size_t rank) {
    for (;;) {
        const float pivot = values[count / 2];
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

esf_status esf_regions_sample(const esf_ball *ball, const esf_classic_parameters *parameters,
                              esf_random *random, esf_arena *arena, esf_regions *regions) {
    const size_t rows = esf_dataset_rows(ball->dataset);
    const size_t count = esf_min(rows, parameters->sample_rows);
    size_t *indices = ESF_NEW(arena, size_t, count, 1);
    *regions = (esf_regions){.ball = ball,
                             .places = ESF_NEW(arena, float, count, ball->columns),
                             .radius = ESF_NEW(arena, float, count, 1),
                             .distance2 = ESF_NEW(arena, float, count, 1)};
    ESF_TRY(esf_arena_status(arena));
    esf_random_sample(random, rows, count, indices);
    esf_ball_gather(ball, indices, count, regions->places);
    regions->count = complete_rows(regions->places, count, ball->columns);
    if (regions->count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "none of %zu sampled rows has a single cell", count);
    /* Rank 0 is the region's own row. */
    const size_t neighbours = (size_t)round(parameters->neighbourhood * (double)regions->count);
    regions->rank = esf_min(esf_max(neighbours, 1), regions->count - 1);
    for (size_t region = 0; region < regions->count; region++)
        regions->radius[region] = UNMEASURED;
    return ESF_OK;
}

float esf_minimum_radius(const esf_regions *regions, const float *place) {
    const size_t columns = regions->ball->columns;
    const esf_pairing pairing = {place, regions->places, 1, regions->count, columns, false};
    uint32_t region;
    float distance2;
    regions->ball->kernels->rank(&pairing, &(esf_ranking){&region, &distance2, NULL, NULL});
    if (regions->radius[region] == UNMEASURED) {
        measure_from(regions, regions->places + region * columns);
        regions->radius[region] =
            sqrtf(select_rank(regions->distance2, regions->count, regions->rank));
    }
    return regions->radius[region];
}
