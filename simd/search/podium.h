/* The screen with rows across the lanes. Each lane keeps only its row's best estimates, so nothing
 * is stored or searched afterwards, which is most of the cost with few columns. The rows share one
 * step, so an estimate can stay an integer. A key is its negation, with the code's index below. */
#ifndef ESF_SIMD_SEARCH_PODIUM_H
#define ESF_SIMD_SEARCH_PODIUM_H

#include "simd/search/estimate.h"

enum {
    PODIUM_VECTORS = VEC_REGISTERS > 16 ? 3 : 2, /* of rows */
    PODIUM_ROWS = PODIUM_VECTORS * VEC_LANES,
    PODIUM_CODES_AT_ONCE = 4,
    CACHE_LINE = 64
};

typedef struct {
    vf32 rows[ESF_PODIUM_COLUMNS / 2][PODIUM_VECTORS]; /* each lane holds a pair of cells */
    int32_t start[ESF_PODIUM_CODES];                   /* each code's key for a row of zeros */
    vi32 podium[PODIUM_VECTORS][ESF_PODIUM_PLACES];
    esf_packed codes;
    size_t k;
    int32_t index_mask;
    prefetcher ahead;
} race;

VEC_INLINE void take_place(vi32 podium[ESF_PODIUM_PLACES], size_t places, vi32 key) {
    VEC_UNROLL
    for (size_t place = 0; place < places; place++) {
        const vi32 displaced = vi32_min(podium[place], key);
        podium[place] = vi32_max(key, podium[place]);
        key = displaced;
    }
}

VEC_INLINE void add_code_pairs(const vf32 *rows, const int32_t *words,
                               vi32 sums[PODIUM_CODES_AT_ONCE][PODIUM_VECTORS]) {
    VEC_UNROLL
    for (size_t c = 0; c < PODIUM_CODES_AT_ONCE; c++) {
        const vi32 w = vi32_splat(words[c]);
        VEC_UNROLL
        for (size_t v = 0; v < PODIUM_VECTORS; v++)
            sums[c][v] = vi32_add_pair_products(sums[c][v], (vi32)rows[v], w);
    }
}

VEC_INLINE void run_race(race *job, size_t pairs, size_t places) {
    vi32 podium[PODIUM_VECTORS][ESF_PODIUM_PLACES];
    for (size_t v = 0; v < PODIUM_VECTORS; v++)
        for (size_t place = 0; place < ESF_PODIUM_PLACES; place++)
            podium[v][place] = vi32_splat(INT32_MIN);
    const vi32 mask = vi32_splat(job->index_mask);
    prefetcher ahead = job->ahead;
    for (size_t code = 0; code < job->k; code += PODIUM_CODES_AT_ONCE) {
        const int32_t *words =
            job->codes.words + (code - code % VEC_LANES) * pairs + code % VEC_LANES;
        vi32 sums[PODIUM_CODES_AT_ONCE][PODIUM_VECTORS];
        VEC_UNROLL
        for (size_t c = 0; c < PODIUM_CODES_AT_ONCE; c++)
            for (size_t v = 0; v < PODIUM_VECTORS; v++)
                sums[c][v] = vi32_splat(job->start[code + c]);
        add_code_pairs(job->rows[0], words, sums);
        for (size_t pair = 1; pair < pairs; pair++) {
            add_code_pairs(job->rows[pair], words + pair * VEC_LANES, sums);
            __builtin_prefetch(ahead.next += ahead.step);
            if (ahead.step > CACHE_LINE) /* with few codes */
                __builtin_prefetch(ahead.next + ahead.step / 2);
        }
        VEC_UNROLL
        for (size_t c = 0; c < PODIUM_CODES_AT_ONCE; c++) {
            const vi32 index = vi32_splat((int32_t)job->codes.code[code + c]) & mask;
            VEC_UNROLL
            for (size_t v = 0; v < PODIUM_VECTORS; v++)
                take_place(podium[v], places, (sums[c][v] & ~mask) | index);
        }
    }
    for (size_t v = 0; v < PODIUM_VECTORS; v++)
        for (size_t place = 0; place < places; place++)
            job->podium[v][place] = podium[v][place];
}

VEC_INLINE void race_for_two(race *job, size_t pairs) {
    run_race(job, pairs, 2);
}

VEC_INLINE void race_for_three(race *job, size_t pairs) {
    run_race(job, pairs, 3);
}

/* Padding's bias is infinite, so it starts, and stays, below every real key. */
VEC_INLINE void set_starts(race *job, float unit) {
    for (size_t code = 0; code < job->k; code += VEC_LANES) {
        const vf32 start = vf32_load(job->codes.bias + code) * (-1 / unit);
        vi32_store(job->start + code, vi32_from_f32(vf32_max(start, vf32_splat(INT32_MIN))));
    }
}

VEC_INLINE void load_rows(race *job, const esf_quantised *rows, size_t first) {
    for (size_t v = 0; v < PODIUM_VECTORS; v++) {
        const int16_t *cells = rows->cells + (first + v * VEC_LANES) * rows->stride;
        for (size_t pair = 0; pair < job->codes.pairs; pair += 4) {
            vf32 four[4];
            vf32_load_four_columns(cells + 2 * pair, rows->stride * sizeof *cells, four);
            for (size_t i = 0; i < 4; i++)
                job->rows[pair + i][v] = four[i];
        }
    }
}

static void find_podiums(const esf_quantised *rows, const esf_packed *codes, size_t places,
                         esf_podiums *podiums, esf_upcoming upcoming) {
    race job;
    job.codes = *codes;
    job.k = podiums->k;
    job.index_mask = podiums->index_mask;
    set_starts(&job, podiums->unit);
    const size_t bytes_per_race = upcoming.bytes / rows->n * PODIUM_ROWS;
    const size_t steps =
        (job.k + PODIUM_CODES_AT_ONCE - 1) / PODIUM_CODES_AT_ONCE * (codes->pairs - 1);
    job.ahead = (prefetcher){upcoming.start, bytes_per_race / (steps + 1) + 1};
    for (size_t first = 0; first < rows->n; first += PODIUM_ROWS) {
        load_rows(&job, rows, first);
        if (places == 2) {
            WITH_CONSTANT_PAIRS(job, race_for_two)
        } else {
            WITH_CONSTANT_PAIRS(job, race_for_three)
        }
        for (size_t v = 0; v < PODIUM_VECTORS; v++)
            for (size_t place = 0; place < places; place++)
                vi32_store(podiums->key[place] + first + v * VEC_LANES, job.podium[v][place]);
        job.ahead.next += bytes_per_race;
    }
}

#endif
