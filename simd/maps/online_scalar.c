/* The reference keeps one code after another, and searches them all. */
#include "simd/maps/online.h"
#include "simd/search/exact.h"

#include <math.h>
#include <string.h>

static void put(const esf_layer *layer, size_t unit, const float *code) {
    for (size_t j = 0; j < layer->d; j++)
        layer->cells[unit * layer->d + j] = code[j] + 0;
}

static void get(const esf_layer *layer, size_t unit, float *code) {
    memcpy(code, layer->cells + unit * layer->d, layer->d * sizeof *code);
}

static uint32_t find_winner(const esf_layer *layer, const float *row, float *score) {
    uint32_t winner = 0;
    const esf_pairing pairing = {row, layer->cells, 1, layer->units, layer->d, layer->dot};
    esf_exact_kernels_scalar.rank(&pairing, &(esf_ranking){&winner, score, NULL, NULL});
    return winner;
}

static void pull(const esf_layer *layer, const float *row, const esf_span *spans, size_t count) {
    for (const esf_span *span = spans; span < spans + count; span++) {
        for (size_t i = 0; i < span->count; i++) {
            float *code = layer->cells + (span->first + i) * layer->d;
            for (size_t j = 0; j < layer->d; j++)
                if (!isnan(row[j]))
                    code[j] += span->weights[i] * (row[j] - code[j]);
        }
    }
}

const esf_online_kernels esf_online_kernels_scalar = {put, get, find_winner, pull};
