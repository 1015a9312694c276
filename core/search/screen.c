#include "core/search/screen.h"

#include "core/base/numbers.h"
#include "core/esfera/search.h"

#include <string.h>

enum {
    MOST_COLUMNS = 1 << 14, /* rounding then lengthens a vector by under 0.3% */
    CENTRE_SAMPLE = 64      /* any centre is right; one near the mean is precise */
};

/* Covers that lengthening, so that a code, or a mean of codes, never needs a larger step. */
static const float LENGTH_HEADROOM = 1.01F;

const esf_screen_kernels *esf_screen_kernels_for(esf_isa isa) {
#if defined(__x86_64__)
#ifdef ESF_EMULATED_AVX512
    const bool vnni = true;
#else
    const bool vnni = __builtin_cpu_supports("avx512vnni");
#endif
    if (isa == ESF_ISA_AVX512)
        return vnni ? &esf_screen_kernels_avx512vnni : &esf_screen_kernels_avx512;
    return isa == ESF_ISA_AVX2 ? &esf_screen_kernels_avx2 : &esf_screen_kernels_sse2;
#else
    (void)isa;
    return &esf_screen_kernels_neon;
#endif
}

float esf_quantise_cost(const esf_screen_kernels *kernels, size_t columns) {
    return 12 + 3 * (float)columns / esf_pace(kernels->lanes);
}

float esf_estimate_cost(const esf_screen_kernels *kernels, size_t columns, float codes) {
    return 20 + codes * (0.35F * (float)columns + 3.6F) / esf_pace(kernels->lanes);
}

float esf_decide_cost(const esf_screen_kernels *kernels, size_t d, float pairs) {
    return pairs * (22 + 2 * (float)d / esf_pace(kernels->lanes));
}

float esf_flat_cost(const esf_screen_kernels *kernels, size_t columns, size_t k) {
    return esf_quantise_cost(kernels, columns) +
           esf_estimate_cost(kernels, columns, (float)esf_round_up(k, kernels->lanes)) +
           esf_decide_cost(kernels, columns, 1);
}

esf_quantised esf_screen_quantise_points(const esf_screen *screen, const float *points,
                                         size_t count, float step, esf_arena *arena) {
    esf_quantised vectors = {count, esf_round_up(screen->columns, screen->kernels->lanes),
                             .step = ESF_NEW(arena, float, count + ESF_MOST_LANES, 1),
                             .length = ESF_NEW(arena, float, count + ESF_MOST_LANES, 1)};
    vectors.cells = ESF_NEW(arena, int16_t, count, vectors.stride);
    if (!arena->failed)
        screen->kernels->quantise(points, screen->columns, screen->origin, step, &vectors);
    return vectors;
}

static float half_squared_length(const int16_t *cells, size_t count, float step) {
    int32_t sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += cells[j] * cells[j];
    return (float)((double)sum * step * step / 2);
}

esf_packed esf_screen_pack(const esf_screen *screen, const esf_quantised *vectors,
                           const uint32_t *slots, size_t slot_count, esf_arena *arena) {
    const size_t lanes = screen->kernels->lanes;
    const size_t pairs = esf_divide_up(screen->columns, 2);
    const size_t blocks = esf_divide_up(slot_count, lanes);
    const size_t padded = (blocks + 1) * lanes;
    const esf_packed packed = {blocks,
                               pairs,
                               vectors->step[0],
                               ESF_NEW(arena, int32_t, padded, pairs),
                               ESF_NEW(arena, float, padded, 1),
                               ESF_NEW(arena, uint32_t, padded, 1)};
    for (size_t slot = 0; !arena->failed && slot < padded; slot++) {
        const uint32_t code = slot >= slot_count ? ESF_NO_UNIT
                              : slots            ? slots[slot]
                                                 : (uint32_t)slot;
        packed.code[slot] = code;
        packed.bias[slot] = INFINITY;
        if (code == ESF_NO_UNIT)
            continue;
        const int16_t *cells = vectors->cells + code * vectors->stride;
        const size_t lane = slot & (lanes - 1);
        int32_t *words = packed.words + (slot - lane) * pairs + lane;
        for (size_t pair = 0; pair < pairs; pair++)
            memcpy(words + pair * lanes, cells + 2 * pair, sizeof *words);
        packed.bias[slot] = half_squared_length(cells, vectors->stride, packed.step);
    }
    return packed;
}

static void find_centre(const esf_pairing *codes, float *centre) {
    const size_t count = esf_min(codes->k, CENTRE_SAMPLE);
    const float share = 1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        const float *code = codes->codes + i * codes->k / count * codes->d;
        for (size_t j = 0; j < codes->d; j++)
            centre[j] += code[j] * share;
    }
}

/* Zero if any length is out of range. */
static float longest(const float *lengths, size_t count) {
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(lengths[i] <= ESF_LONGEST_LENGTH))
            return 0;
        most = lengths[i] > most ? lengths[i] : most;
    }
    return most;
}

static bool quantise_codes(esf_screen *screen, float *points, esf_arena *arena) {
    const size_t columns = screen->columns;
    screen->quantised = esf_screen_quantise_points(screen, points, screen->k, 1, arena);
    if (arena->failed)
        return false;
    const float *lengths = screen->quantised.length;
    const float length = longest(lengths, screen->k);
    if (length < ESF_SHORTEST_LENGTH)
        return false;
    for (size_t i = 0; screen->dot && i < screen->k; i++)
        points[i * columns + screen->d] = sqrtf((length - lengths[i]) * (length + lengths[i]));
    const float step = length * LENGTH_HEADROOM / ESF_QUANTISED_LENGTH;
    screen->kernels->quantise(points, columns, screen->origin, step, &screen->quantised);
    const float rounding = esf_sum_rounding(columns);
    screen->bounds = (esf_bounds){rounding, esf_error_per_step(columns), length * LENGTH_HEADROOM,
                                  esf_error_per_step(columns) * step,
                                  screen->dot ? 16 * rounding * length * length : 0};
    screen->lifted_length = length;
    return true;
}

const esf_screen *esf_screen_create(const esf_plan *plan, const esf_pairing *codes) {
    const size_t columns = codes->d + codes->dot;
    if (columns > MOST_COLUMNS)
        return NULL;
    esf_screen *screen = ESF_NEW(plan->kept, esf_screen, 1, 1);
    float *centre = ESF_NEW(plan->kept, float, columns + ESF_MOST_LANES, 2);
    float *points = ESF_NEW(plan->temporary, float, codes->k, columns);
    if (!screen || !centre || !points)
        return NULL;
    *screen = (esf_screen){esf_screen_kernels_for(plan->context->isa),
                           codes->k,
                           codes->d,
                           columns,
                           codes->dot,
                           plan->direct_cost,
                           centre,
                           centre + columns + ESF_MOST_LANES,
                           .points = points};
    if (!codes->dot)
        find_centre(codes, centre);
    for (size_t i = 0; i < codes->k; i++)
        for (size_t j = 0; j < codes->d; j++)
            points[i * columns + j] = codes->codes[i * codes->d + j] - centre[j];
    if (!quantise_codes(screen, points, plan->temporary))
        return NULL;
    screen->packed = esf_screen_pack(screen, &screen->quantised, NULL, codes->k, plan->kept);
    return plan->kept->failed ? NULL : screen;
}
