// Numbers carried as the unevaluated sum of two floats or doubles.
#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class V>
struct Twofold {
  V high;
  V low;
};

/// a + b exactly, if a is 0 or its exponent is at least b's.
template <class V>
ULPZERO_FN Twofold<V> ordered_sum(const V& a, const V& b) {
  const V high = a + b;
  return {high, b - (high - a)};
}

/// a + b exactly.
template <class V>
ULPZERO_FN Twofold<V> exact_sum(const V& a, const V& b) {
  const V high = a + b;
  const V from_b = high - a;
  return {high, (a - (high - from_b)) + (b - from_b)};
}

/// a * b exactly, unless the low part is too small to be held.
template <class V>
ULPZERO_FN Twofold<V> exact_product(const V& a, const V& b) {
  const V high = a * b;
  return {high, fma(a, b, -high)};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
