// The vocabulary of branch-free math, for scalars. A backend overloads each name for its lanes, so
// a function written with these alone is one source for every backend.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <ulpzero/core/portable.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class V>
struct ValueTraits {
  using Scalar = V;
};

/// The type of one lane of V.
template <class V>
using ScalarOf = typename ValueTraits<V>::Scalar;

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <Arithmetic T>
ULPZERO_FN T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// Whether the condition holds in any lane. It may skip work, but never decide a lane's bits.
ULPZERO_FN bool any(bool condition) { return condition; }

/// Calls f(values...) on scalars, which it may change, in each lane where the condition holds.
template <class F, Arithmetic... T>
ULPZERO_FN void lanewise(bool condition, const F& f, T&... values) {
  if (condition) [[unlikely]] {
    f(values...);
  }
}

/// x without its fraction, as an integer of the same size. It must fit, in every lane.
template <class To, Arithmetic From>
ULPZERO_FN To truncate(From x) {
  static_assert(sizeof(To) == sizeof(From));
  return static_cast<To>(x);
}

using detail::multiply_high;

/// The same value in another type. Not for floating to integer, which differs between machines.
template <class To, Arithmetic From>
ULPZERO_FN To convert(From x) {
  static_assert(std::is_floating_point_v<To> || std::is_integral_v<From>);
  return static_cast<To>(x);
}

/// The same bits in another type.
template <class To, Arithmetic From>
ULPZERO_FN To reinterpret(From x) {
  return bit_cast<To>(x);
}

/// The layout of float or double.
template <class T>
struct Ieee {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
  static constexpr Bits fraction = (Bits{1} << fraction_bits) - 1;
  static constexpr Bits exponent = ~(sign | fraction);
  static constexpr Bits canonical_nan = exponent | (Bits{1} << (fraction_bits - 1));
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  /// Adding this rounds a small number to an integer, and leaves that in the sum's low bits.
  static constexpr T rounder = static_cast<T>(Bits{3} << (fraction_bits - 1));
};

template <class V>
ULPZERO_FN V abs(const V& x) {
  using Format = Ieee<ScalarOf<V>>;
  return reinterpret<ScalarOf<V>>(reinterpret<typename Format::Bits>(x) & ~Format::sign);
}

template <class V>
ULPZERO_FN V copysign(const V& magnitude, const V& sign) {
  using Format = Ieee<ScalarOf<V>>;
  using Bits = typename Format::Bits;
  return reinterpret<ScalarOf<V>>((reinterpret<Bits>(magnitude) & ~Format::sign) |
                                  (reinterpret<Bits>(sign) & Format::sign));
}

/// Whether the sign bit is set.
template <class V>
ULPZERO_FN auto is_negative(const V& x) {
  return reinterpret<std::make_signed_t<typename Ieee<ScalarOf<V>>::Bits>>(x) < 0;
}

template <class V>
ULPZERO_FN auto is_nan(const V& x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// The larger of the two, or x if it is NaN.
template <class V>
ULPZERO_FN V at_least(const V& x, ScalarOf<V> lowest) {
  return select(x < lowest, V(lowest), x);
}

/// The smaller of the two, or x if it is NaN.
template <class V>
ULPZERO_FN V at_most(const V& x, ScalarOf<V> highest) {
  return select(x > highest, V(highest), x);
}

/// The polynomial with these coefficients, highest degree first, as a chain of FMAs.
template <class V, class T, class... Rest>
ULPZERO_FN V horner(const V& x, T highest, Rest... rest) {
  V sum(highest);
  ((sum = fma(sum, x, V(rest))), ...);
  return sum;
}

/// log(2) in two parts. The product of `high` with any exponent is exact.
template <class T>
struct Log2 {
  static constexpr bool single = sizeof(T) == 4;
  static constexpr T high = static_cast<T>(single ? 0x1.62e4p-1 : 0x1.62e42fefa4p-1);
  static constexpr T low = static_cast<T>(single ? 0x1.7f7d1cp-20 : -0x1.8432a1b0e2634p-43);
  static constexpr T inverse = static_cast<T>(0x1.71547652b82fep0);
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
