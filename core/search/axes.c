#include "core/search/axes.h"

#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/numeric/principal.h"

#include <string.h>

enum {
    SAMPLE_CODES = 384,
    PROBE_CODES = 16,
    ROUNDS = 2
};

/* The bound is loose by about the product of a row's and a code's residual lengths. That is
 * harmless while the codes' squared residual is this share of the squared gap between codes. */
static const float RESIDUAL_SHARE = 0.3F;
static const float HOPELESS_SHARE = 1;
static const float PREPARATION_SHARE = 0.1F; /* of the flat strategy's time, at most */
static const float WORST_SKEW = 0.01F;

static void sample_points(const esf_screen *screen, size_t count, float *sample) {
    for (size_t i = 0; i < count; i++)
        memcpy(sample + i * screen->columns,
               screen->points + i * screen->k / count * screen->columns,
               screen->columns * sizeof *sample);
}

/* The mean squared distance from a code to the nearest other. */
static float typical_gap(const esf_plan *plan, const esf_screen *screen, float *scratch) {
    uint32_t codes[2][PROBE_CODES];
    float squared[2][PROBE_CODES];
    sample_points(screen, PROBE_CODES, scratch);
    const esf_pairing probes = {scratch,   screen->points,  PROBE_CODES,
                                screen->k, screen->columns, false};
    ESF_KERNELS(esf_exact_kernels, plan->context->isa)
        ->rank(&probes, &(esf_ranking){codes[0], squared[0], codes[1], squared[1]});
    float mean = 0;
    for (size_t i = 0; i < PROBE_CODES; i++)
        mean += squared[1][i] / PROBE_CODES;
    return mean;
}

static size_t axes_needed(const float *sample, size_t count, size_t d, const esf_principal *found,
                          float gap) {
    double residual = 0;
    for (size_t i = 0; i < count; i++) {
        float squares = 0;
        for (size_t j = 0; j < d; j++)
            squares += (sample[i * d + j] - found->mean[j]) * (sample[i * d + j] - found->mean[j]);
        residual += squares / (double)count;
    }
    for (size_t a = 0; a < found->count; a++) {
        residual -= found->variance[a];
        if ((a + 1) % ESF_AXES_STEP == 0 && residual <= RESIDUAL_SHARE * gap)
            return a + 1;
    }
    return residual <= HOPELESS_SHARE * gap ? found->count : 0;
}

/* Bounds the norm of V V^T - J by its largest row sum (Gershgorin). J is zero, or with `unit` has a
 * one for each vector that is not zero. */
static double gram_norm(const float *vectors, size_t count, size_t d, bool unit) {
    double sums[ESF_MOST_AXES] = {0};
    double largest = 0;
    for (size_t a = count; a-- > 0;) {
        for (size_t b = 0; b <= a; b++) {
            const double product = esf_precise_dot(vectors + a * d, vectors + b * d, d);
            sums[b] += fabs(unit && a == b && product > 0 ? product - 1 : product);
            sums[a] += a == b ? 0 : fabs(product);
        }
        largest = fmax(largest, sums[a]);
    }
    return largest;
}

static void pack_axes(const esf_plan *plan, const esf_screen *screen, float *scratch,
                      esf_axes *axes) {
    const size_t d = screen->columns;
    const float skew = (float)gram_norm(axes->vectors, axes->count, d, true);
    const float step = (1 + WORST_SKEW) / ESF_QUANTISED_LENGTH;
    const esf_quantised quantised =
        esf_screen_quantise_points(screen, axes->vectors, axes->count, step, plan->temporary);
    if (!plan->temporary->failed)
        axes->packed = esf_screen_pack(screen, &quantised, NULL, axes->count, plan->kept);
    if (plan->temporary->failed || plan->kept->failed || !(skew < WORST_SKEW)) {
        axes->count = 0;
        return;
    }
    memset(axes->packed.bias, 0, axes->count * sizeof *axes->packed.bias);
    for (size_t a = 0; a < axes->count; a++)
        for (size_t j = 0; j < d; j++)
            scratch[a * d + j] = (float)((double)quantised.cells[a * quantised.stride + j] * step -
                                         axes->vectors[a * d + j]);
    axes->error = skew + (sqrtf((float)axes->count) + 1) * screen->bounds.rounding;
    axes->packed_error =
        skew + (float)sqrt(gram_norm(scratch, axes->count, d, false)) + screen->bounds.rounding;
}

esf_axes esf_find_axes(const esf_plan *plan, const esf_screen *screen, size_t most) {
    const size_t d = screen->columns;
    const size_t count = esf_min(screen->k, SAMPLE_CODES);
    const float budget =
        PREPARATION_SHARE * plan->rows * esf_flat_cost(screen->kernels, d, screen->k);
    const float cost_per_axis =
        plan->direct_cost * (1 + 2 * ROUNDS * (float)count / (float)screen->k) +
        2 * (float)(most * d);
    const float affordable = (budget - 12 * (float)(count * d)) / cost_per_axis;
    most = esf_min(most, esf_min(count, d) / 2);
    most = affordable >= (float)most ? most : affordable > 0 ? (size_t)affordable : 0;
    most -= most % ESF_AXES_STEP;
    if (most == 0)
        return (esf_axes){0};
    esf_arena *arena = plan->temporary;
    float *sample = ESF_NEW(arena, float, count, d);
    const esf_principal found = {most, ROUNDS, ESF_NEW(arena, float, d, 1),
                                 ESF_NEW(arena, float, most + 1, d),
                                 ESF_NEW(arena, float, most, 1)};
    if (arena->failed)
        return (esf_axes){0};
    const float gap = typical_gap(plan, screen, sample);
    sample_points(screen, count, sample);
    if (esf_principal_axes(sample, count, d, plan->context, &found) != ESF_OK)
        return (esf_axes){0};
    esf_axes axes = {.count = axes_needed(sample, count, d, &found, gap), .vectors = found.axes};
    memset(axes.vectors + axes.count * d, 0, d * sizeof *axes.vectors);
    if (axes.count > 0)
        pack_axes(plan, screen, sample, &axes);
    return axes;
}
