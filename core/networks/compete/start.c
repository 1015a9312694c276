#include "core/networks/compete/start.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/data/scaled_rows.h"
#include "core/networks/compete/update.h"
#include "core/numeric/seeding.h"
#include "core/prototype/sample.h"

#include <string.h>

enum {
    FEWEST_SAMPLE_ROWS = 2048,
    SEEDING_ROWS_A_UNIT = 16,
    SETTLING_ROWS_A_UNIT = 128,
    EPOCHS_WITH_SPARES = 3,
    MOST_SETTLING_EPOCHS = 20,
    MOST_EXCHANGES = 8
};

/* Shares of the squared error. */
static const double SETTLED_GAIN = 5e-4;
static const double WORTHWHILE_EXCHANGE = 0.02;

typedef struct {
    esf_arena arena;
    size_t units;
    uint64_t seed;
    float *codes, *kept_codes;
    int32_t *group_of_unit;
    double *group_sums, *group_rows;
} start;

size_t esf_units_with_spares(size_t units) {
    return units + units / 4 + 2;
}

static esf_status settle(esf_tally *tally, float *codes, size_t units, size_t most_epochs) {
    double gain = 1;
    for (size_t epoch = 0; epoch < most_epochs && gain > SETTLED_GAIN; epoch++) {
        ESF_TRY(esf_compete_epoch(tally, codes, units, &gain));
        ESF_TRY(esf_progress(tally->context, "start", epoch + 1, most_epochs));
    }
    return ESF_OK;
}

/* Moves `count` codes to their means and joins them into s->units. If too few have rows, the rest
 * stay where they are. */
static esf_status join_spares(start *s, esf_tally *tally, size_t count) {
    const size_t d = tally->d;
    ESF_TRY(esf_tally_rows(tally, s->codes, count, NULL));
    esf_move_to_means(tally, s->codes);
    size_t groups = 0;
    ESF_TRY(esf_group_units(tally, s->codes, s->units, s->group_of_unit, &groups));
    memset(s->group_sums, 0, groups * d * sizeof *s->group_sums);
    memset(s->group_rows, 0, groups * sizeof *s->group_rows);
    for (size_t unit = 0; unit < count; unit++) {
        const size_t group = (size_t)s->group_of_unit[unit];
        const double rows = (double)esf_tally_unit_rows(tally, unit);
        s->group_rows[group] += rows;
        for (size_t j = 0; j < d; j++)
            s->group_sums[group * d + j] += rows * s->codes[unit * d + j];
    }
    for (size_t group = 0; group < groups; group++) {
        for (size_t j = 0; j < d; j++)
            s->codes[group * d + j] = (float)(s->group_sums[group * d + j] / s->group_rows[group]);
        esf_fit_code_to_metric(s->codes + group * d, d, tally->metric);
    }
    return ESF_OK;
}

static esf_status shed_spares(start *s, esf_tally *tally) {
    const size_t count = esf_units_with_spares(s->units);
    ESF_TRY(settle(tally, s->codes, count, EPOCHS_WITH_SPARES - 1));
    ESF_TRY(join_spares(s, tally, count));
    return settle(tally, s->codes, s->units, MOST_SETTLING_EPOCHS);
}

static esf_status shed_spares_on_sample(start *s, const esf_tally *whole, size_t rows) {
    esf_sample sample;
    ESF_TRY(esf_sample_draw(whole->dataset, rows, s->seed, whole->context, &s->arena, &sample));
    esf_dataset *dataset = NULL;
    ESF_TRY(esf_dataset_of_scaled_rows(sample.rows, sample.n, esf_dataset_scaling(whole->dataset),
                                       whole->context, &s->arena, &dataset));
    esf_tally tally;
    esf_status status = esf_tally_create(dataset, esf_units_with_spares(s->units), whole->metric,
                                         whole->context, &tally);
    if (status == ESF_OK)
        status = shed_spares(s, &tally);
    esf_tally_free(&tally);
    esf_dataset_free(dataset);
    return status;
}

static esf_status epoch_with_error(const start *s, esf_tally *tally, double *error_after) {
    ESF_TRY(esf_tally_rows(tally, s->codes, s->units, NULL));
    const double gain = esf_move_to_means(tally, s->codes);
    *error_after = esf_tally_errors(tally).squared_distance * (1 - gain);
    return ESF_OK;
}

/* A sample misses rare far rows, which can hold most of the error. So spares are tried on the
 * farthest of all rows, for as long as they oust other units to good effect. */
static esf_status exchange_units(start *s, esf_tally *tally) {
    const size_t bytes = s->units * tally->d * sizeof *s->codes;
    double error = 0;
    ESF_TRY(epoch_with_error(s, tally, &error));
    for (size_t exchange = 0; exchange < MOST_EXCHANGES; exchange++) {
        const double before = error;
        memcpy(s->kept_codes, s->codes, bytes);
        size_t spares = 0;
        ESF_TRY(esf_far_codes(tally, tally->farthest, s->codes, s->units,
                              esf_units_with_spares(s->units) - s->units,
                              s->codes + s->units * tally->d, &spares));
        ESF_TRY(join_spares(s, tally, s->units + spares));
        ESF_TRY(epoch_with_error(s, tally, &error));
        if (error > before)
            memcpy(s->codes, s->kept_codes, bytes);
        if (error >= before * (1 - WORTHWHILE_EXCHANGE))
            break;
    }
    return ESF_OK;
}

static esf_status place_units(start *s, esf_tally *tally) {
    const size_t count = esf_units_with_spares(s->units);
    esf_sample sample;
    ESF_TRY(esf_sample_draw(tally->dataset,
                            esf_max(FEWEST_SAMPLE_ROWS, SEEDING_ROWS_A_UNIT * s->units), s->seed,
                            tally->context, &s->arena, &sample));
    esf_random random = esf_random_stream(s->seed, "seeding", 0);
    esf_seeding seeding = {.rows = sample.rows,
                           .n = sample.n,
                           .d = sample.d,
                           .random = &random,
                           .context = tally->context,
                           .codes = s->codes};
    ESF_TRY(esf_seeding_begin(&seeding, &s->arena));
    ESF_TRY(esf_seeding_fill(&seeding, count));
    for (size_t unit = 0; unit < count; unit++)
        esf_fit_code_to_metric(s->codes + unit * tally->d, tally->d, tally->metric);
    const size_t settling_rows = esf_max(FEWEST_SAMPLE_ROWS, SETTLING_ROWS_A_UNIT * s->units);
    if (2 * settling_rows < esf_dataset_rows(tally->dataset))
        ESF_TRY(shed_spares_on_sample(s, tally, settling_rows));
    else
        ESF_TRY(shed_spares(s, tally));
    return exchange_units(s, tally);
}

esf_status esf_compete_start(esf_tally *tally, size_t units, uint64_t seed, float *codes) {
    start s = {.units = units, .seed = seed};
    s.codes = codes;
    s.kept_codes = ESF_NEW(&s.arena, float, units, tally->d);
    s.group_of_unit = ESF_NEW(&s.arena, int32_t, esf_units_with_spares(units), 1);
    s.group_sums = ESF_NEW(&s.arena, double, units, tally->d);
    s.group_rows = ESF_NEW(&s.arena, double, units, 1);
    const esf_status status = s.arena.failed ? ESF_ERROR_MEMORY : place_units(&s, tally);
    esf_arena_free(&s.arena);
    return status;
}
