// x to the power y.
#pragma once

#include <ulpzero/core/math/extended.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Within 1.5 ULP over all of float and double, and exact where the result can be held. Special
/// values are those of C's Annex F.
template <class V>
ULPZERO_FN V pow(const V& x, const V& y) {
  using T = ScalarOf<V>;
  constexpr T infinity = Ieee<T>::infinity;
  const V size = abs(x);
  const Twofold<V> log = twofold_log(size);
  const V log_high = select(size == T{0}, V(-infinity), select(size < infinity, log.high, size));
  const Twofold<V> product = exact_product(y, log_high);
  const V magnitude = exp(Twofold<V>{product.high, fma(y, log.low, product.low)});

  const V half = y * T{0.5};
  const auto integer = trunc(y) == y;
  const auto odd = integer && trunc(half) != half;
  const auto one = y == T{0} || x == T{1} || (x == T{-1} && abs(y) == infinity);
  const auto complex = x < T{0} && x > -infinity && !integer;
  const V result = select(odd, copysign(magnitude, x), magnitude);
  return select(one, V(T{1}), select(complex, V(Ieee<T>::nan), result));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
