/* The vocabulary of vec.h in SSE2. */
#ifndef ESF_SIMD_VEC_SSE2_H
#define ESF_SIMD_VEC_SSE2_H

#include <emmintrin.h>

#define VEC_REGISTERS 16
#define VEC_EACH_QUAD(f) f(0)

typedef vi32 vmask;

VEC_INLINE unsigned vmask_bits(vmask mask) {
    return (unsigned)_mm_movemask_ps((vf32)mask);
}

VEC_INLINE vmask vf32_less(vf32 a, vf32 b) {
    return a < b;
}

VEC_INLINE vmask vf32_at_most(vf32 a, vf32 b) {
    return a <= b;
}

VEC_INLINE vmask vf32_equal(vf32 a, vf32 b) {
    return a == b;
}

VEC_INLINE vmask vi32_less(vi32 a, vi32 b) {
    return a < b;
}

VEC_INLINE vmask vi32_equal(vi32 a, vi32 b) {
    return a == b;
}

VEC_INLINE vf32 vf32_select(vmask mask, vf32 yes, vf32 no) {
    return (vf32)((mask & (vi32)yes) | (~mask & (vi32)no));
}

VEC_INLINE vf32 vf32_keep(vmask mask, vf32 v) {
    return (vf32)(mask & (vi32)v);
}

VEC_INLINE vf32 vf32_min(vf32 a, vf32 b) {
    return _mm_min_ps(a, b);
}

VEC_INLINE vf32 vf32_max(vf32 a, vf32 b) {
    return _mm_max_ps(a, b);
}

VEC_INLINE vi32 vi32_min(vi32 a, vi32 b) {
    return (vi32)vf32_select(a < b, (vf32)a, (vf32)b);
}

VEC_INLINE vi32 vi32_max(vi32 a, vi32 b) {
    return (vi32)vf32_select(a < b, (vf32)b, (vf32)a);
}

VEC_INLINE vf32 vf32_sqrt(vf32 v) {
    return _mm_sqrt_ps(v);
}

VEC_INLINE vf32 vf32_loose_madd(vf32 a, vf32 b, vf32 c) {
    return a * b + c;
}

VEC_INLINE vf32 vf32_load_partial(const float *from, size_t count) {
    return vquad_load_partial(from, count);
}

VEC_INLINE vf32 vf32_join_quads(const vquad *q) {
    return q[0];
}

VEC_INLINE vf32 vf32_fold_to_quads(const vf32 *v) {
    return v[0];
}

VEC_INLINE vi32 vi32_add_pair_products(vi32 sums, vi32 a, vi32 b) {
    return (vi32)_mm_add_epi32((__m128i)sums, _mm_madd_epi16((__m128i)a, (__m128i)b));
}

VEC_INLINE void vf32_store_rounded(int16_t *to, vf32 v) {
    const __m128i rounded = _mm_cvtps_epi32(v);
    _mm_storeu_si64(to, _mm_packs_epi32(rounded, rounded));
}

#endif
