#include "bench/tune/peak.h"
#include "simd/vec/vec.h"

enum {
    CHAINS = 7, /* of each operation: enough to hide its latency, few enough for 16 registers */
    STREAMS = 4 /* the prefetchers reach full speed only on several at once */
};

/* Volatile, so that the compiler can neither fold the arithmetic nor drop it. */
static volatile float one = 1, sink;

static double compute(size_t rounds) {
    const vf32 operand = vf32_splat(one);
    vf32 sums[CHAINS], products[CHAINS];
    VEC_UNROLL
    for (size_t chain = 0; chain < CHAINS; chain++) {
        sums[chain] = vf32_splat(one);
        products[chain] = vf32_splat(one);
    }
    for (size_t round = 0; round < rounds; round++) {
        VEC_UNROLL
        for (size_t chain = 0; chain < CHAINS; chain++) {
            sums[chain] += operand;
            products[chain] *= operand;
        }
    }
    VEC_UNROLL
    for (size_t chain = 0; chain < CHAINS; chain++)
        sink = vf32_fold(sums[chain] + products[chain]);
    return (double)rounds * 2 * CHAINS * VEC_LANES;
}

static float read_all(const float *values, size_t count) {
    const size_t length = count / STREAMS;
    vf32 sums[STREAMS] = {{0}};
    for (size_t i = 0; i < length; i += VEC_LANES) {
        VEC_UNROLL
        for (size_t stream = 0; stream < STREAMS; stream++)
            sums[stream] += vf32_load(values + stream * length + i);
    }
    return vf32_fold(sums[0] + sums[1] + sums[2] + sums[3]);
}

const bench_peak_kernels VEC_NAME(bench_peak_kernels) = {compute, read_all};
