// exp(x) - 1, without its cancellation near 0.
#pragma once

#include <ulpzero/core/math/extended.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// (exp(x) - 1) / 2, for x from -60 to just past where the double of that overflows. The low part
/// is up to a quarter of the high one.
template <class V>
ULPZERO_FN Twofold<V> half_expm1(const V& x) {
  using T = ScalarOf<V>;
  const ExpTerms<V, Ieee<T>::bias - 1> terms(x);
  const V power = power_of_two(terms.shifted);
  return {fma(power, terms.head, power - T{0.5}), power * terms.tail()};
}

/// Within 2 ULP over all of float and double.
template <class V>
ULPZERO_FN V expm1(const V& x) {
  using T = ScalarOf<V>;
  const Twofold<V> half = half_expm1(at_most(at_least(x, T{-40}), T{sizeof(T) == 4 ? 89 : 710}));
  // Halving would round a subnormal.
  return select(abs(x) < T{0x1p-60}, x, (half.high + half.low) * T{2});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
