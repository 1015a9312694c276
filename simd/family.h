/* A kernel family is a struct of function pointers. NAME_scalar.c fills it with the reference, and
 * NAME_vector.c, compiled once per instruction set, fills it from the vocabulary in vec/vec.h. */
#ifndef ESF_SIMD_FAMILY_H
#define ESF_SIMD_FAMILY_H

/* Declares every table of the family whose struct type is called `family`. */
#define ESF_DECLARE_KERNELS(family)                                                                \
    extern const family family##_scalar, family##_sse2, family##_avx, family##_avx2,               \
        family##_avx512, family##_neon

#endif
