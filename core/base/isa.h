/* Choosing a kernel table. */
#ifndef ESF_BASE_ISA_H
#define ESF_BASE_ISA_H

#include "core/esfera/base.h"

/* Turns ESF_ISA_AUTO into a real instruction set, and refuses one that the CPU lacks. */
esf_status esf_isa_resolve(esf_isa wanted, esf_isa *isa);

/* The table of a kernel family (see simd/family.h) for a resolved instruction set. */
#define ESF_KERNELS(family, isa)                                                                   \
    ((isa) == ESF_ISA_SCALAR ? &family##_scalar : ESF_VECTOR_KERNELS(family, isa))

#if defined(__x86_64__)
#define ESF_VECTOR_KERNELS(family, isa)                                                            \
    ((isa) == ESF_ISA_AVX512 ? &family##_avx512                                                    \
     : (isa) == ESF_ISA_AVX2 ? &family##_avx2                                                      \
     : (isa) == ESF_ISA_AVX  ? &family##_avx                                                       \
                             : &family##_sse2)
#else
#define ESF_VECTOR_KERNELS(family, isa) (&family##_neon)
#endif

#endif
