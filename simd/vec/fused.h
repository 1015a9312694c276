/* vf32_fused(a, b, c): a * b + c with one rounding, as fmaf gives it, on every instruction set. */
#ifndef ESF_SIMD_VEC_FUSED_H
#define ESF_SIMD_VEC_FUSED_H

#include "simd/vec/vec.h"

#if defined(VEC_AVX2) || defined(VEC_NEON) || (defined(VEC_AVX512) && !defined(VEC_EMULATED))

VEC_INLINE vf32 vf32_fused(vf32 a, vf32 b, vf32 c) {
    return vf32_loose_madd(a, b, c);
}

#elif defined(VEC_EMULATED)

/* SIMDe does not promise to fuse. */
static inline vf32 vf32_fused(vf32 a, vf32 b, vf32 c) {
    for (size_t lane = 0; lane < VEC_LANES; lane++)
        c[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
    return c;
}

#else

/* SSE2 and AVX work in doubles, where the product is exact and only the sum rounds. */
typedef double vf64 __attribute__((vector_size(4 * VEC_LANES)));
typedef uint64_t vu64 __attribute__((vector_size(4 * VEC_LANES)));

#ifdef VEC_AVX
#define VF64_LOW(v) _mm256_cvtps_pd(_mm256_castps256_ps128(v))
#define VF64_HIGH(v) _mm256_cvtps_pd(_mm256_extractf128_ps((v), 1))
#define VF64_NARROW(low, high) _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low))
#define VF64_LESS(a, b) ((vu64)_mm256_cmp_pd((a), (b), _CMP_LT_OQ))
#else
#define VF64_LOW(v) _mm_cvtps_pd(v)
#define VF64_HIGH(v) _mm_cvtps_pd(_mm_movehl_ps((v), (v)))
#define VF64_NARROW(low, high) _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high))
#define VF64_LESS(a, b) ((vu64)_mm_cmplt_pd((a), (b)))
#endif

/* a + b, cut toward zero, with its last bit set if anything was cut. Rounding that to a float
 * gives what rounding the true sum would. */
VEC_INLINE vf64 vf64_add_to_odd(vf64 a, vf64 b) {
    const vf64 sum = a + b, b_part = sum - a, zero = {0};
    const vf64 lost = (a - (sum - b_part)) + (b - b_part);
    const vu64 overshot = VF64_LESS(lost * sum, zero);
    const vu64 inexact = overshot | VF64_LESS(zero, lost * sum);
    return (vf64)(((vu64)sum + overshot) | (inexact & 1));
}

static __attribute__((noinline, unused)) vf32 vf32_fused_with_care(vf32 a, vf32 b, vf32 c) {
    return VF64_NARROW(vf64_add_to_odd(VF64_LOW(a) * VF64_LOW(b), VF64_LOW(c)),
                       vf64_add_to_odd(VF64_HIGH(a) * VF64_HIGH(b), VF64_HIGH(c)));
}

/* Rounding twice errs only if the double lands midway between two floats, and every such double
 * ends in 28 zero bits. */
VEC_INLINE vf32 vf32_fused(vf32 a, vf32 b, vf32 c) {
    const vf64 low = VF64_LOW(a) * VF64_LOW(b) + VF64_LOW(c);
    const vf64 high = VF64_HIGH(a) * VF64_HIGH(b) + VF64_HIGH(c);
    const vf32 ends = __builtin_shufflevector((vf32)low, (vf32)high, VEC_EACH_QUAD(VEC_EVENS));
    /* AVX has no wide integer comparison; with the bits of 2 added, the ends are plain floats. */
    const vf32 two = vf32_splat(2);
    const vf32 marked = (vf32)(((vi32)ends & 0x0fffffff) | (vi32)two);
    if (__builtin_expect(vmask_bits(vf32_equal(marked, two)) != 0, 0))
        return vf32_fused_with_care(a, b, c);
    return VF64_NARROW(low, high);
}

#endif

#endif
