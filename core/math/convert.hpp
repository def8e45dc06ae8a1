// Conversions between integers and floating types that give the same bits on every machine.
#pragma once

#include <cstdint>
#include <limits>

#include <ulpzero/core/math/storage.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// x without its fraction, or the nearest that a signed integer of its size holds. NaN gives 0.
template <class V>
ULPZERO_FN auto saturate(const V& x) {
  using T = ScalarOf<V>;
  using Int = std::make_signed_t<typename Ieee<T>::Bits>;
  constexpr Int highest = std::numeric_limits<Int>::max();
  constexpr T limit = static_cast<T>(Ieee<T>::sign);
  auto inside = truncate<Int>(select(x < limit, at_least(x, -limit), V(T{0})));
  return select(x >= limit, decltype(inside)(highest), inside);
}

/// An int64 as a double that rounds to any narrower type as the integer itself would: the bits that
/// do not fit leave a trace in the last that does.
template <class I>
ULPZERO_FN auto to_double_for_narrowing(const I& x) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  constexpr std::int64_t dropped = (1 << 11) - 1;
  const I odd = (x | ((x & dropped) + dropped)) & ~dropped;
  return convert<double>(select(x > -exact && x < exact, x, odd));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
