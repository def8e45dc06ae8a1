// Arithmetic whose results show the flags that it was compiled with.
#include <ulpzero/core/math/scalar.hpp>

ULPZERO_API float multiply_add(float a, float b, float c) { return a * b + c; }
ULPZERO_API float add_then_subtract(float a, float b) { return (a + b) - b; }
ULPZERO_API bool is_nan(float x) { return ulpzero::math::is_nan(x); }
