#include "core/networks/compete/update.h"

#include "core/base/error.h"
#include "core/base/sort.h"

#include <math.h>
#include <string.h>

void esf_fit_code_to_metric(float *code, size_t d, esf_metric metric) {
    if (metric != ESF_METRIC_DOT)
        return;
    double squares = 0;
    for (size_t j = 0; j < d; j++)
        squares += (double)code[j] * code[j];
    const double factor = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t j = 0; j < d; j++)
        code[j] = (float)(code[j] * factor);
}

static double mean_cell(const esf_tally *tally, size_t unit, size_t column, float otherwise) {
    const int64_t *entries = esf_tally_entries(tally, unit);
    const int64_t weight = entries[esf_tally_weight_entry(tally, column)];
    return weight ? (double)entries[column] * tally->quantum[column] / (double)weight : otherwise;
}

/* What a unit's mean is multiplied by to make its code; 0 if it has no direction. */
static double mean_factor(const esf_tally *tally, size_t unit, const float *code) {
    if (tally->metric != ESF_METRIC_DOT)
        return 1;
    double squares = 0;
    for (size_t j = 0; j < tally->d; j++) {
        const double cell = mean_cell(tally, unit, j, code[j]);
        squares += cell * cell;
    }
    return squares > 0 ? 1 / sqrt(squares) : 0;
}

double esf_move_to_means(const esf_tally *tally, float *codes) {
    double removed = 0;
    for (size_t unit = 0; unit < tally->units; unit++) {
        float *code = codes + unit * tally->d;
        const double rows = (double)esf_tally_unit_rows(tally, unit);
        const double factor = rows > 0 ? mean_factor(tally, unit, code) : 0;
        for (size_t j = 0; factor > 0 && j < tally->d; j++) {
            const float cell = (float)(mean_cell(tally, unit, j, code[j]) * factor);
            const double move = (double)cell - code[j];
            removed += rows * move * move;
            code[j] = cell;
        }
    }
    const esf_pass_errors errors = esf_tally_errors(tally);
    return errors.squared_distance > 0 ? removed / (errors.squared_distance * errors.rows) : 0;
}

esf_status esf_far_codes(const esf_tally *tally, const int64_t *farthest, const float *codes,
                         size_t units, size_t wanted, float *far_codes, size_t *made) {
    const size_t d = tally->d;
    esf_arena arena = {0};
    float *nearness = ESF_NEW(&arena, float, units, 1);
    uint32_t *order = ESF_NEW(&arena, uint32_t, units, 1);
    for (size_t unit = 0; !arena.failed && unit < units; unit++)
        nearness[unit] = (float)-(farthest[unit] >> ESF_ROW_BITS);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : esf_sort_order(nearness, units, order);
    *made = 0;
    while (status == ESF_OK && *made < wanted && *made < units && nearness[order[*made]] < 0) {
        const size_t unit = order[*made];
        const size_t row = (size_t)farthest[unit] & (((size_t)1 << ESF_ROW_BITS) - 1);
        float *code = far_codes + (*made)++ * d;
        esf_dataset_gather(tally->dataset, &row, 1, code);
        for (size_t j = 0; j < d; j++)
            code[j] = isnan(code[j]) ? codes[unit * d + j] : code[j];
        esf_fit_code_to_metric(code, d, tally->metric);
    }
    esf_arena_free(&arena);
    return status;
}

esf_status esf_reseed(const esf_tally *tally, const int64_t *farthest, const int64_t *wins,
                      size_t stride, float *codes, size_t units, size_t *moved) {
    const size_t d = tally->d;
    size_t idle = 0;
    for (size_t unit = 0; unit < units; unit++)
        idle += wins[unit * stride] == 0;
    *moved = 0;
    if (idle == 0)
        return ESF_OK;
    esf_arena arena = {0};
    float *far_codes = ESF_NEW(&arena, float, idle, d);
    size_t made = 0;
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY
                     : esf_far_codes(tally, farthest, codes, units, idle, far_codes, &made);
    for (size_t unit = 0; *moved < made; unit++)
        if (wins[unit * stride] == 0)
            memcpy(codes + unit * d, far_codes + (*moved)++ * d, d * sizeof *codes);
    esf_arena_free(&arena);
    return status;
}

esf_status esf_compete_epoch(esf_tally *tally, float *codes, size_t units, double *gain) {
    ESF_TRY(esf_tally_rows(tally, codes, units, NULL));
    *gain = esf_move_to_means(tally, codes);
    size_t moved = 0;
    ESF_TRY(esf_reseed(tally, tally->farthest, tally->totals + tally->d + ESF_TALLY_ROWS,
                       tally->stride, codes, units, &moved));
    *gain = moved > 0 ? 1 : *gain;
    return ESF_OK;
}
