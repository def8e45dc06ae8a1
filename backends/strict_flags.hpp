// Refuses a user's source whose flags would change the bits of ulpzero's inline code.
#pragma once

#if !defined(ULPZERO_KERNELS)
#error "<ulpzero/kernels.hpp> needs the compiler flags of the CMake target ulpzero::kernels."
#endif

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__ || defined(ULPZERO_NVCC_FAST_MATH)
#error \
    "ulpzero::kernels refuses -ffast-math, its parts, -Ofast and --use_fast_math: they change results."
#endif

#if __FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2
#error "ulpzero::kernels refuses arithmetic in excess precision, as the x87's is."
#endif
