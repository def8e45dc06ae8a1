// Floating-point division to a whole quotient, as Python and NumPy define it.
#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// a = whole b + rest exactly, with 0 <= rest < b, for a and b that are not negative. It holds
/// where `too_long` does not. The rest is NaN for an infinite a or a zero b.
template <class V>
struct ShortDivision {
  using T = ScalarOf<V>;
  /// Below this, NumPy's rounded formula for the quotient is exact too.
  static constexpr T longest = static_cast<T>(Ieee<T>::fraction + 1) / 4;

  V whole;
  V rest;
  decltype(V{} > T{}) too_long;

  ULPZERO_FN ShortDivision(const V& a, const V& b) {
    // The quotient may round up to the next integer, but never down past one.
    const V guess = trunc(a / b);
    const V left = select(a < b, a, fma(-guess, b, a));  // b may be infinite.
    whole = select(left < T{0}, guess - T{1}, guess);
    rest = select(left < T{0}, left + b, left);
    too_long = guess >= longest;
  }
};

/// The rest of a / b for any quotient, by long division.
template <class T>
ULPZERO_RARE_FN T long_division_rest(T a, T b) {
  if (a == Ieee<T>::infinity || b == 0) return Ieee<T>::nan;
  constexpr T base = ShortDivision<T>::longest / 2;
  T divisor = b;
  while (divisor * base <= a) divisor *= base;
  for (;; divisor *= 1 / base) {
    a = ShortDivision<T>(a, divisor).rest;
    if (divisor == b) return a;
  }
}

/// Whether rounding x / y down takes it away from zero, given the rest of |x| / |y|.
template <class V>
ULPZERO_FN auto rounds_away(const V& x, const V& y, const V& rest) {
  return (is_negative(x) != is_negative(y)) && rest != ScalarOf<V>{0};
}

/// x - floor(x / y) y, computed exactly and rounded once. It has the sign of y, zero included. An
/// infinite x or a zero y gives NaN; an infinite y gives x, or y if their signs differ.
template <class V>
ULPZERO_FN V remainder(const V& x, const V& y) {
  using T = ScalarOf<V>;
  V a = abs(x);
  V b = abs(y);
  const ShortDivision<V> division(a, b);
  V rest = division.rest;
  const auto redo = [](T dividend, T divisor, T& out) {
    out = long_division_rest(dividend, divisor);
  };
  lanewise(division.too_long, redo, a, b, rest);
  return copysign(select(rounds_away(x, y, rest), b - rest, rest), y);
}

/// NumPy's formula, for a quotient too long to be sure of every digit.
template <class T>
ULPZERO_RARE_FN T long_floor_divide(T x, T y) {
  if (y == 0) return x / y;
  const T rest = long_division_rest(abs(x), abs(y));
  const T quotient = (x - copysign(rest, x)) / y - (rounds_away(x, y, rest) ? T{1} : T{0});
  const T whole = floor(quotient);
  return quotient - whole > T{0.5} ? whole + 1 : whole;
}

/// The floor of the exact x / y, to go with `remainder`. From 2^21 in float and 2^50 in double it
/// is NumPy's (x - fmod(x, y)) / y, less 1 if fmod's sign is not y's, rounded to an integer with
/// ties down. A zero y gives x / y, and otherwise an infinite x gives NaN. An infinite y gives a
/// zero, or -1 if x is not zero and their signs differ.
template <class V>
ULPZERO_FN V floor_divide(V x, V y) {
  using T = ScalarOf<V>;
  const ShortDivision<V> division(abs(x), abs(y));
  const V whole = select(rounds_away(x, y, division.rest), division.whole + T{1}, division.whole);
  V result = select(is_negative(x) != is_negative(y), -whole, whole);
  const auto redo = [](T dividend, T divisor, T& out) {
    out = long_floor_divide(dividend, divisor);
  };
  lanewise(division.too_long, redo, x, y, result);
  return result;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
