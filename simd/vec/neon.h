/* The vocabulary of vec.h in NEON. */
#ifndef ESF_SIMD_VEC_NEON_H
#define ESF_SIMD_VEC_NEON_H

#include <arm_neon.h>

#define VEC_REGISTERS 32
#define VEC_EACH_QUAD(f) f(0)

typedef vi32 vmask;

VEC_INLINE unsigned vmask_bits(vmask mask) {
    return (unsigned)vaddvq_s32(mask & (vi32){1, 2, 4, 8});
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
    return vbslq_f32((uint32x4_t)mask, yes, no);
}

VEC_INLINE vf32 vf32_keep(vmask mask, vf32 v) {
    return (vf32)(mask & (vi32)v);
}

VEC_INLINE vf32 vf32_min(vf32 a, vf32 b) {
    /* vminq_f32 would pass a NaN on from either side. */
    return vf32_select(a < b, a, b);
}

VEC_INLINE vf32 vf32_max(vf32 a, vf32 b) {
    return vf32_select(b < a, a, b);
}

VEC_INLINE vi32 vi32_min(vi32 a, vi32 b) {
    return vminq_s32(a, b);
}

VEC_INLINE vi32 vi32_max(vi32 a, vi32 b) {
    return vmaxq_s32(a, b);
}

VEC_INLINE vf32 vf32_sqrt(vf32 v) {
    return vsqrtq_f32(v);
}

VEC_INLINE vf32 vf32_loose_madd(vf32 a, vf32 b, vf32 c) {
    return vfmaq_f32(c, a, b);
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
    const int16x8_t x = (int16x8_t)a;
    const int16x8_t y = (int16x8_t)b;
    return vaddq_s32(sums,
                     vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
}

VEC_INLINE void vf32_store_rounded(int16_t *to, vf32 v) {
    vst1_s16(to, vqmovn_s32(vcvtnq_s32_f32(v)));
}

#endif
