// Prints the probes of miniature/core/probes.cpp, and whether this file kept its fast math.
#include <iostream>
#include <limits>

#include <ulpzero/core/math/scalar.hpp>

float multiply_add(float a, float b, float c);
float add_then_subtract(float a, float b);
bool is_nan(float x);

// A copy of one of the library's inline functions, under this file's flags.
auto* volatile own_copy = &ulpzero::math::is_nan<float>;

int main() {
  const volatile float near_one = 1 + 0x1p-12F;  // Its square is inexact, and so tells an FMA.
  const volatile float large = 1e30F;
  const volatile float nan = std::numeric_limits<float>::quiet_NaN();
  if (multiply_add(near_one, near_one, -(1 + 0x1p-11F)) != 0) std::cout << "contracted\n";
  if (add_then_subtract(near_one, large) != 0) std::cout << "reassociated\n";
  if (!is_nan(nan)) std::cout << "finite\n";
#ifdef __FAST_MATH__
  std::cout << "fast-caller\n";
#endif
}
