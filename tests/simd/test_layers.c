/* What comparing with the reference cannot show: that the reference itself is right, and the rare
 * sums that an emulated fused multiply-add could round twice. */
#include "core/base/isa.h"
#include "core/base/random.h"
#include "simd/layers/neurons.h"
#include "tests/support/harness.h"

#include <math.h>

enum {
    POINTS = 4096,
    ROUNDS = 4000
};

static void tanh_and_exp_are_accurate(void) {
    static float squashed[POINTS], raised[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        squashed[i] = 24 * ((float)i / POINTS - 0.5F);
        raised[i] = ESF_LOWEST_EXPONENT * (float)i / POINTS;
    }
    esf_neuron_kernels_scalar.squash(squashed, POINTS);
    esf_neuron_kernels_scalar.exponentiate(raised, POINTS);
    for (size_t i = 0; i < POINTS; i++) {
        REQUIRE(fabs(squashed[i] - tanh(24 * ((double)i / POINTS - 0.5))) < 1e-6);
        REQUIRE(fabsf(squashed[i]) <= 1);
        REQUIRE(fabs(raised[i] / exp(ESF_LOWEST_EXPONENT * (double)i / POINTS) - 1) < 2e-6);
    }
    CU_ASSERT(raised[0] == 1 && squashed[POINTS / 2] == 0);
}

/* Each product lies just under half a unit of its sum's last place, by less than a double holds. */
static size_t count_double_roundings(const esf_product_kernels *kernels, esf_random *random) {
    const float nudge = (float)(1 + esf_random_below(random, 8)) * 0x1p-23F;
    const int exponent = (int)esf_random_below(random, 200) - 149; /* of the sum's last place */
    const float factor = ldexpf(1 + nudge, exponent / 2);
    float row[ESF_PANEL], before[ESF_PANEL], sums[ESF_PANEL];
    for (size_t j = 0; j < ESF_PANEL; j++) {
        row[j] = ldexpf(j % 2 ? 1 - nudge : nudge - 1, exponent - exponent / 2 - 1);
        const size_t digits = esf_random_below(random, 1 << 24);
        sums[j] = before[j] = ldexpf(j % 4 < 2 ? (float)digits : -(float)digits, exponent);
    }
    kernels->add_row(sums, factor, row, 1);
    size_t traps = 0;
    for (size_t j = 0; j < ESF_PANEL; j++) {
        REQUIRE(sums[j] == fmaf(factor, row[j], before[j]));
        traps += sums[j] != (float)((double)factor * row[j] + before[j]);
    }
    return traps;
}

static void fused_sums_round_once(void) {
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
        if (!esf_isa_supported(isa))
            continue;
        esf_random random = esf_random_stream(1, "fused", 0);
        size_t traps = 0;
        for (size_t round = 0; round < ROUNDS; round++)
            traps += count_double_roundings(ESF_KERNELS(esf_product_kernels, isa), &random);
        CU_ASSERT(traps > ROUNDS);
    }
}

static void idle_optimiser_state_never_turns_denormal(void) {
    float weights[ESF_PANEL] = {1}, momenta[ESF_PANEL] = {1}, squares[ESF_PANEL] = {1};
    const float gradients[ESF_PANEL] = {0, 1e-20F, 1e-40F};
    const esf_descent step = {weights, momenta, squares, gradients, ESF_PANEL,
                              0.01F,   0,       0.9F,    0.9F};
    for (size_t round = 0; round < ROUNDS; round++) {
        esf_neuron_kernels_scalar.adam(&step);
        for (size_t j = 0; j < ESF_PANEL; j++)
            REQUIRE(fpclassify(momenta[j]) != FP_SUBNORMAL && isnormal(squares[j]) &&
                    isfinite(weights[j]));
    }
}

TEST_MAIN(TEST(tanh_and_exp_are_accurate), TEST(fused_sums_round_once),
          TEST(idle_optimiser_state_never_turns_denormal))
