/* AVX-512 through SIMDe, so that any AVX2 machine can check those kernels. */
#ifndef ESF_SIMD_VEC_AVX512_EMULATED_H
#define ESF_SIMD_VEC_AVX512_EMULATED_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe 0.7 lacks the first alias and gets the second wrong. */
#undef _mm512_shuffle_f32x4
#define _mm512_shuffle_f32x4 simde_mm512_shuffle_f32x4
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

/* Nor has it these two. */
VEC_INLINE __m512i emulated_rounding(vf32 v) {
    vi32 rounded;
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        rounded[lane] = _mm_cvtss_si32(_mm_set_ss(v[lane]));
    return (__m512i)rounded;
}
#undef _mm512_cvtps_epi32
#define _mm512_cvtps_epi32 emulated_rounding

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
