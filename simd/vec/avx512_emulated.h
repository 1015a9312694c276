/* AVX-512 through SIMDe, so that any AVX2 machine can check those kernels. */
#ifndef ESF_SIMD_VEC_AVX512_EMULATED_H
#define ESF_SIMD_VEC_AVX512_EMULATED_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe 0.7 has no masked load. */
VEC_INLINE vf32 emulated_masked_load(unsigned mask, const float *from) {
    vf32 v = {0};
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        if (mask >> lane & 1)
            v[lane] = from[lane];
    return v;
}
#undef _mm512_maskz_loadu_ps
#define _mm512_maskz_loadu_ps emulated_masked_load

#endif
