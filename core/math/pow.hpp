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
  // Any larger y, infinity too, acts as this even integer does.
  const V power = at_most(at_least(y, T{-0x1p80}), T{0x1p80});
  const Twofold<V> product = exact_product(power, log_high);
  const V magnitude = exp(Twofold<V>{product.high, fma(power, log.low, product.low)});

  const V from_even = fma(rint(power * T{0.5}), V(T{-2}), power);
  const auto no_real_root = x < T{0} && size < infinity && from_even != T{0};
  const V result = select(abs(from_even) == T{1}, copysign(magnitude, x),
                          select(no_real_root, V(Ieee<T>::nan), magnitude));
  return select(y == T{0} || x == T{1}, V(T{1}), result);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
