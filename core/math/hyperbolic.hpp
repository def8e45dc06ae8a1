// The hyperbolic functions and their inverses, each within 2 ULP over all of float and double.
#pragma once

#include <ulpzero/core/math/expm1.hpp>
#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/newton.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Below this, an odd function with a slope of 1 rounds to x itself.
template <class T>
inline constexpr T linear_below = sizeof(T) == 4 ? 0x1p-12 : 0x1p-26;

/// exp(|x|) / 4 = rising (1 + head + tail), and exp(-|x|) / 4 = falling (1 - head + opposite tail).
/// The quarter keeps `rising` finite for as long as sinh and cosh are.
template <class V>
struct ExpPair {
  using T = ScalarOf<V>;

  ExpTerms<V, Ieee<T>::bias - 2> terms;
  V rising;
  V falling;

  ULPZERO_FN explicit ExpPair(const V& x)
      : terms(at_most(abs(x), T{sizeof(T) == 4 ? 89.5 : 710.5})),
        rising(power_of_two(terms.shifted)) {
    using Bits = typename Ieee<T>::Bits;
    // It stops falling once it no longer counts, well before it would be subnormal.
    falling =
        reinterpret<T>(2 * bit_cast<Bits>(T{0.25}) - reinterpret<Bits>(at_most(rising, T{0x1p40})));
  }
};

template <class V>
ULPZERO_FN V sinh(const V& x) {
  using T = ScalarOf<V>;
  const auto [terms, rising, falling] = ExpPair<V>(x);
  const V tails = fma(rising, terms.tail(), -falling * terms.opposite_tail());
  const V half = (rising - falling) + fma(rising + falling, terms.head, tails);
  return select(abs(x) < linear_below<T>, x, copysign(half + half, x));
}

template <class V>
ULPZERO_FN V cosh(const V& x) {
  const auto [terms, rising, falling] = ExpPair<V>(x);
  const V tails = fma(rising, terms.tail(), falling * terms.opposite_tail());
  const V half = rising + (fma(rising - falling, terms.head, falling) + tails);
  return half + half;
}

template <class V>
ULPZERO_FN V tanh(const V& x) {
  using T = ScalarOf<V>;
  // n / (n + 1), as a rough quotient q and a correction by n - q (n + 1) = n (1 - q) - q.
  const Twofold<V> n = half_expm1(at_most(abs(x) * T{2}, T{40}));
  const V sum = n.high + n.low;
  const V r = rough_reciprocal(sum + T{1});
  const V q = sum * r;
  const V complement = T{1} - q;
  return copysign(fma(fma(n.low, complement, fma(n.high, complement, -q)), r, q), x);
}

/// log(1 + a + b + low), with a and b in order, for a sum that tends to 2 x - 1. Where x is large
/// they may be anything, since x^2 overflows.
template <class V>
ULPZERO_FN V log_towards_double(const V& x, const V& a, const V& b, const V& low) {
  using T = ScalarOf<V>;
  const auto large = x > T{1} / std::numeric_limits<T>::epsilon() * 8;
  const Twofold<V> sum = ordered_sum(a, b);
  Log1pParts<V> parts(select(large, x, sum.high));
  parts.k = parts.k + select(large, V(T{1}), V(T{0}));
  return parts.log(select(large, V(T{0}), sum.low + low));
}

/// log(|x| + sqrt(x^2 + 1)), with the sign of x.
template <class V>
ULPZERO_FN V asinh(const V& x) {
  using T = ScalarOf<V>;
  const V a = abs(x);
  const V square = fma(a, a, V(T{1}));
  const Twofold<V> root = twofold_sqrt<V>({square, fma(a, a, T{1} - square)});
  const V result = log_towards_double(a, a, root.high - T{1}, root.low);
  return select(a >= linear_below<T> && a < Ieee<T>::infinity, copysign(result, x), x);
}

/// log(x + sqrt(x^2 - 1)), and NaN below 1.
template <class V>
ULPZERO_FN V acosh(const V& x) {
  using T = ScalarOf<V>;
  const V t = x - T{1};
  const V square = fma(t, t, t + t);
  const Twofold<V> root = twofold_sqrt<V>({square, fma(t, t, (t + t) - square)});
  const V result = log_towards_double(x, root.high, t, root.low);
  return select(x >= T{1}, select(x == Ieee<T>::infinity, x, result), V(Ieee<T>::nan));
}

/// log1p(2 x / (1 - x)) / 2: ±inf at ±1, and NaN beyond.
template <class V>
ULPZERO_FN V atanh(const V& x) {
  using T = ScalarOf<V>;
  const V a = abs(x);
  const Twofold<V> ratio = twofold_quotient(a + a, ordered_sum(V(T{1}), -a));
  const V result = Log1pParts<V>(ratio.high).log(ratio.low) * T{0.5};
  const V beyond = select(a == T{1}, V(Ieee<T>::infinity), V(Ieee<T>::nan));
  return copysign(select(a < T{1}, result, beyond), x);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
