#include "simd/scale/loops.h"
#include "simd/vec/vec.h"

const esf_scale_kernels VEC_NAME(esf_scale_kernels) = SCALE_KERNELS;
