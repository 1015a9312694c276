#include "core/networks/compete/update.h"

#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/sort.h"
#include "simd/search/exact.h"

#include <math.h>
#include <string.h>

bool esf_fit_code_to_metric(float *code, size_t d, esf_metric metric) {
    if (metric != ESF_METRIC_DOT)
        return true;
    double squares = 0;
    for (size_t j = 0; j < d; j++)
        squares += (double)code[j] * code[j];
    const double factor = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t j = 0; j < d; j++)
        code[j] = (float)(code[j] * factor);
    return squares > 0;
}

float esf_move_to_mean(const esf_tally *tally, size_t unit, double held, float *code) {
    const size_t d = tally->d;
    float *before = memcpy(tally->spare_code, code, d * sizeof *code);
    for (size_t i = 0; i < tally->stride; i++)
        tally->spare_entries[i] = (double)tally->totals[unit * tally->stride + i];
    esf_tally_move_code(tally, tally->spare_entries, held / tally->row_share, code);
    if (!esf_fit_code_to_metric(code, d, tally->metric))
        memcpy(code, before, d * sizeof *code);
    float move;
    ESF_KERNELS(esf_exact_kernels, tally->context->isa)
        ->scores(&(esf_pairing){code, before, 1, 1, d, false}, &move);
    return move;
}

void esf_far_code(const esf_tally *tally, int64_t key, const float *otherwise, float *code) {
    esf_dataset_gather(tally->dataset, &(size_t){esf_far_row(key)}, 1, code);
    for (size_t j = 0; tally->gaps && j < tally->d; j++)
        code[j] = isnan(code[j]) ? otherwise[j] : code[j];
    esf_fit_code_to_metric(code, tally->d, tally->metric);
}

esf_status esf_far_codes(const esf_tally *tally, const int64_t *farthest, const float *codes,
                         size_t units, size_t wanted, float *far_codes, size_t *made) {
    const size_t d = tally->d;
    esf_arena arena = {0};
    float *nearness = ESF_NEW(&arena, float, units, 1);
    uint32_t *order = ESF_NEW(&arena, uint32_t, units, 1);
    for (size_t unit = 0; !arena.failed && unit < units; unit++)
        nearness[unit] = -esf_far_squared_gap(farthest[unit]);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : esf_sort_order(nearness, units, order);
    *made = 0;
    while (status == ESF_OK && *made < wanted && *made < units && nearness[order[*made]] < 0) {
        const size_t unit = order[*made];
        esf_far_code(tally, farthest[unit], codes + unit * d, far_codes + (*made)++ * d);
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

esf_status esf_lloyd_update(const esf_tally *tally, float *codes, double *gain) {
    double removed = 0;
    for (size_t unit = 0; unit < tally->units; unit++)
        removed += (double)esf_tally_unit_rows(tally, unit) *
                   esf_move_to_mean(tally, unit, 0, codes + unit * tally->d);
    size_t moved = 0;
    ESF_TRY(esf_reseed(tally, tally->farthest, tally->measures, ESF_UNIT_MEASURES, codes,
                       tally->units, &moved));
    const esf_pass_errors errors = esf_tally_errors(tally);
    const double error = errors.squared_distance * errors.rows;
    *gain = moved > 0 ? 1 : error > 0 ? removed / error : 0;
    return ESF_OK;
}
