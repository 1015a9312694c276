#include "core/prototype/sample.h"

#include "core/base/error.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/data/dataset.h"

#include <math.h>

esf_status esf_sample_draw(const esf_tally *tally, size_t wanted, uint64_t seed, esf_arena *arena,
                           esf_sample *sample) {
    const size_t n = esf_min(wanted, tally->repeats.length);
    const size_t d = tally->d;
    float *rows = ESF_NEW(arena, float, n, d);
    float *mean = ESF_NEW(arena, float, d, 1);
    size_t *indices = ESF_NEW(arena, size_t, n, 1);
    ESF_TRY(esf_arena_status(arena));
    esf_random random = esf_random_stream(seed, "start sample", 0);
    esf_random_sample(&random, tally->repeats.length, n, indices);
    esf_repeats_locate(&tally->repeats, esf_random_bits(&random), n, indices);
    ESF_TRY(esf_dataset_gather_together(tally->dataset, indices, n, tally->context, rows));
    *sample = (esf_sample){n, d, rows, mean};
    return esf_column_means(rows, n, d, mean);
}

void esf_sample_code(const esf_sample *sample, size_t row, float *code) {
    const float *cells = sample->rows + row * sample->d;
    for (size_t j = 0; j < sample->d; j++)
        code[j] = isnan(cells[j]) ? sample->mean[j] : cells[j];
}
