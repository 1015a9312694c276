#include "validate/values.h"

#include "core/base/arena.h"
#include "core/base/random.h"

#include <float.h>
#include <math.h>

enum {
    BLOBS = 40,
    FEW_VECTORS = 5,
    FLAT_DIMENSIONS = 3,
    ONE_ODD_ROW_IN = 16,
    ONE_MISSING_CELL_IN = 8
};

/* What all matrices of a seed share. */
typedef struct {
    esf_values_source source;
    size_t columns;
    float *centres;   /* BLOBS rows */
    float *magnitude; /* a power of two for each column */
    size_t flavour;   /* picks among a kind's scales */
} landscape;

const char *esf_values_name(esf_values values) {
    static const char *const names[ESF_VALUES_COUNT] = {
        "ties",   "random", "clustered", "tight",    "flat", "duplicates", "near_ties",
        "offset", "mixed",  "outliers",  "denormal", "huge", "missing"};
    return names[values];
}

static float uniform(esf_random *random) {
    return (float)(2 * esf_random_uniform(random) - 1);
}

/* Four uniform numbers summed: close enough to normal, and far quicker under an emulator. */
static float bell(esf_random *random) {
    const uint64_t bits = esf_random_bits(random);
    int32_t sum = 0;
    for (int shift = 0; shift < 64; shift += 16)
        sum += (int32_t)(bits >> shift & UINT16_MAX);
    return (float)(sum - 2 * UINT16_MAX) * (sqrtf(3) / UINT16_MAX);
}

static float small_whole_number(esf_random *random) {
    static const float numbers[] = {-2, -1, -0.0F, 0, 1, 2};
    return numbers[esf_random_below(random, sizeof numbers / sizeof *numbers)];
}

typedef struct {
    size_t blob;
    bool odd;
    float position[FLAT_DIMENSIONS];
    float outlier_scale;
} row_traits;

static float draw_cell(const landscape *land, const row_traits *row, size_t column,
                       esf_random *random) {
    static const float offsets[] = {1e3F, -1e4F, 1e6F};
    static const float tiny_scales[] = {1e-20F, 1e-23F, 1e-40F};
    static const float huge_scales[] = {3e18F, 3e19F, FLT_MAX};
    const float *centres = land->centres + column;
    const float centre = centres[row->blob * land->columns];
    const float copy = centres[row->blob % FEW_VECTORS * land->columns];
    float sum = 0;
    switch (land->source.values) {
    case ESF_VALUES_TIES:
        return small_whole_number(random);
    case ESF_VALUES_RANDOM:
        return uniform(random);
    case ESF_VALUES_TIGHT:
        return 32 * centre + bell(random);
    case ESF_VALUES_FLAT:
        for (size_t axis = 0; axis < FLAT_DIMENSIONS; axis++)
            sum += row->position[axis] * centres[axis * land->columns];
        return sum + bell(random) / 64;
    case ESF_VALUES_DUPLICATES:
        return copy;
    case ESF_VALUES_NEAR_TIES:
        return copy * (1 + FLT_EPSILON * small_whole_number(random));
    case ESF_VALUES_OFFSET:
        return offsets[land->flavour] + (centre + bell(random));
    case ESF_VALUES_MIXED:
        return land->magnitude[column] * (centre + bell(random));
    case ESF_VALUES_OUTLIERS:
        return (row->odd ? row->outlier_scale : 1) * (centre + bell(random));
    case ESF_VALUES_DENORMAL:
        return tiny_scales[land->flavour] * (centre + bell(random));
    case ESF_VALUES_HUGE:
        return huge_scales[land->flavour] * uniform(random);
    default:
        return centre + bell(random);
    }
}

static void draw_row(const landscape *land, esf_random *random, float *cells) {
    row_traits row = {.blob = esf_random_below(random, BLOBS)};
    row.odd = esf_random_below(random, ONE_ODD_ROW_IN) == 0;
    row.outlier_scale = ldexpf(2, (int)esf_random_below(random, 40));
    for (size_t axis = 0; axis < FLAT_DIMENSIONS; axis++)
        row.position[axis] = bell(random);
    /* Half of the rows stay whole, since kernels treat those apart. */
    const bool gaps =
        land->source.values == ESF_VALUES_MISSING && !land->source.finite && row.blob % 2 == 0;
    for (size_t column = 0; column < land->columns; column++) {
        cells[column] = draw_cell(land, &row, column, random);
        if (gaps && (row.odd || esf_random_below(random, ONE_MISSING_CELL_IN) == 0))
            cells[column] = NAN;
    }
}

static void draw_landscape(landscape *land) {
    esf_random random = esf_random_stream(land->source.seed, "landscape", 0);
    land->flavour = esf_random_below(&random, 3);
    for (size_t column = 0; column < land->columns; column++) {
        land->magnitude[column] = ldexpf(0x1p-20F, (int)esf_random_below(&random, 41));
        for (size_t blob = 0; blob < BLOBS; blob++)
            land->centres[blob * land->columns + column] = 2 * bell(&random);
    }
}

esf_status esf_values_fill(esf_values_source source, size_t rows, size_t columns, float *cells) {
    esf_arena arena = {0};
    landscape land = {.source = source, .columns = columns};
    land.centres = ESF_NEW(&arena, float, BLOBS, columns);
    land.magnitude = ESF_NEW(&arena, float, columns, 1);
    const esf_status status = esf_arena_status(&arena);
    if (status == ESF_OK) {
        draw_landscape(&land);
        for (size_t row = 0; row < rows; row++) {
            esf_random random = esf_random_stream(source.seed, "cells", source.matrix << 48 | row);
            draw_row(&land, &random, cells + row * columns);
        }
    }
    esf_arena_free(&arena);
    return status;
}
