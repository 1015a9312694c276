#include "core/networks/compete/start.h"

#include "core/base/error.h"
#include "core/esfera/maps.h"
#include "core/networks/compete/regions.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_ROWS_A_UNIT = 8, /* in a batch; with fewer, preparing the search would take most time */
    SAMPLE_OVER_FIRST_BATCH = 24,
    SAMPLE_OVER_LAST_BREATH = 3,
    ROWS_A_REGION = 192, /* that place the regions */
    /* Regions save time from FEWEST + CELLS / columns units on. */
    FEWEST_DIVIDED_UNITS = 192,
    FEWEST_DIVIDED_CELLS = 16384
};

/* Rows cost less in regions, and more of them make up for the regions' hard borders. */
static double rows_in_regions(const esf_growth *growth, double rows) {
    return rows + fmin(1.5 * rows, 0.7 * (double)growth->tally->repeats.length);
}

static esf_status breathe(esf_growth *growth, size_t units, const esf_effort *effort) {
    ESF_TRY(esf_grow(growth, esf_units_with_spares(units, effort), effort->steps));
    return esf_join_clusters(&growth->layer, units, growth->tally);
}

static esf_status breathe_by_regions(esf_growth *growth, size_t units, const esf_effort *effort,
                                     double rows) {
    const size_t regions = (size_t)sqrt((double)units);
    ESF_TRY(breathe(growth, regions, effort));
    ESF_TRY(esf_settle(growth, ROWS_A_REGION * (double)regions));
    ESF_TRY(esf_grow_regions(growth, esf_units_with_spares(units, effort),
                             rows_in_regions(growth, rows)));
    return esf_join_clusters(&growth->layer, units, growth->tally);
}

static esf_status place_units(esf_growth *growth, size_t units, const esf_effort *effort,
                              double rows) {
    const esf_clusters *layer = &growth->layer;
    const bool divided = units >= FEWEST_DIVIDED_UNITS + FEWEST_DIVIDED_CELLS / layer->d;
    /* Slow growth is better, but should not take many more rows than settling does. */
    const double batches =
        (divided ? rows_in_regions(growth, rows) : rows) / (growth->rows_a_unit * (double)units);
    growth->split_share = fmin(fmax(3 / batches, 0.25), 0.6);
    ESF_TRY(divided ? breathe_by_regions(growth, units, effort, rows)
                    : breathe(growth, units, effort));
    for (size_t breath = divided ? 2 : 1; breath < effort->breaths; breath++) {
        /* What is left to gain shrinks, and takes more rows to see. */
        growth->rows_a_unit *=
            growth->rows_a_unit * SAMPLE_OVER_LAST_BREATH * (double)units < rows ? 2 : 1;
        ESF_TRY(breathe(growth, units, effort));
    }
    const bool settled = divided && effort->breaths == 1 && layer->count == units;
    ESF_TRY(esf_grow(growth, units, 0));
    ESF_TRY(esf_settle(growth, settled ? 0 : rows));
    /* Units that found no rows of their own win none as copies, and are reseeded later. */
    for (size_t unit = layer->count; unit < units; unit++)
        memcpy(layer->codes + unit * layer->d, layer->codes, layer->d * sizeof *layer->codes);
    return ESF_OK;
}

esf_status esf_compete_start(esf_tally *tally, size_t units, const esf_effort *effort,
                             uint64_t seed, float *codes) {
    const double table = (double)tally->repeats.length / (double)units;
    const double sample = fmin(effort->sample * sqrt(table), effort->passes * table);
    esf_arena arena = {0};
    /* Online training, which may follow, has no epoch of this number. */
    esf_growth growth = {
        tally, esf_row_order_of_epoch(&tally->repeats, seed, ESF_MAX_EPOCHS),
        esf_clusters_create(codes, esf_units_with_spares(units, effort), tally->d, &arena),
        fmax(FEWEST_ROWS_A_UNIT, sample / SAMPLE_OVER_FIRST_BATCH),
        .fewest_rows = effort->fewest_rows};
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY
                     : place_units(&growth, units, effort, ceil(sample * (double)units));
    esf_arena_free(&arena);
    return status;
}
