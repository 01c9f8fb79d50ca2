#pragma once

// Comes before any Highway header. Each instruction set costs build time, and our kernels keep
// vectors in arrays, which sizeless ones do not allow.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Results must not depend on the instruction set. So kernels use no MulAdd, no approximate
// reciprocal and no sum across a vector.
