#include "simd/scale/loops.h"

const esf_scale_kernels esf_scale_kernels_scalar = SCALE_KERNELS;
