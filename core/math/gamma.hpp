#pragma once

#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Up to here tgamma multiplies factors out. That covers each factorial that T holds exactly.
template <class T>
inline constexpr T gamma_product_reach = sizeof(T) == 4 ? 14 : 23;

/// Stirling's series, for |x| past `gamma_product_reach`, away from the poles. With
/// e = (x - 1/2) log|x| - x + 1 / (12 x) - ..., gamma(x) is sqrt(2 pi) exp(e) for a positive x, and
/// by reflection that over 2 sin(pi x) for a negative one.
template <class V>
ULPZERO_RARE_FN V gamma_of_large(V argument) {
  using T = ScalarOf<V>;
  constexpr bool single = sizeof(T) == 4;
  // Past these the result is 0 or infinity.
  const V x = at_least(at_most(argument, T{single ? 36 : 172}), T{single ? -45 : -190});
  const auto negative = x < T{0};

  // The constant for a negative x also holds 64 log(2), which keeps exp(e) from underflowing
  // before a small sine divides it.
  Twofold<V> constant;
  const V inverse = T{1} / x;
  V series;
  if constexpr (single) {
    constant = {select(negative, V(0x1.64b29cp+5F), V(0x1.d67f1cp-1F)),
                select(negative, V(-0x1.7807p-21F), V(0x1.0c97d6p-26F))};
    series = horner(inverse * inverse, T{1} / 1260, T{-1} / 360, T{1} / 12);
  } else {
    constant = {select(negative, V(0x1.64b29ba1fe402p+5), V(0x1.d67f1c864beb5p-1)),
                select(negative, V(0x1.2cf6878b84d48p-49), V(-0x1.65b5a1b7ff5dfp-55))};
    series = horner(inverse * inverse, T{-691} / 360360, T{1} / 1188, T{-1} / 1680, T{1} / 1260,
                    T{-1} / 360, T{1} / 12);
  }

  // x - 1/2 may be inexact, but log|x| - 1 is not.
  const Twofold<V> logarithm = twofold_log(abs(x));
  const Twofold<V> product = exact_product(x, logarithm.high - T{1});
  const Twofold<V> first = ordered_sum(product.high, logarithm.high * T{-0.5});
  const Twofold<V> second = exact_sum(first.high, constant.high);
  const V low =
      fma(x - T{0.5}, logarithm.low, (product.low + first.low) + (second.low + constant.low));
  const V power = exp(exact_sum(second.high, fma(series, inverse, low)));

  const V half = argument * T{0.5};
  const V sine = sin_cos_of_turns(half - rint(half)).sine;
  return select(negative, power / sine * T{0x1p-64}, power);
}

/// The gamma function, within 5 ULP, and exact at each integer whose result the type holds. A zero
/// gives an infinity of its sign; a negative integer or -inf gives NaN.
template <class V>
ULPZERO_FN V tgamma(const V& x) {
  using T = ScalarOf<V>;
  const V n = rint(x);
  const V f = select(n == T{0}, x, x - n);  // The difference would lose a -0.
  const auto large = abs(x) > gamma_product_reach<T>;
  const auto rising = n > T{0};

  // gamma(x) is gamma(1 + f) (f + 1) ... (x - 1), or gamma(1 + f) / (f (f - 1) ... x). Each factor
  // is exact, and a lane that has run out of them multiplies by 1.
  const V count = select(large, V(T{0}), select(rising, n - T{1}, -n));
  const V step = select(rising, V(T{1}), V(T{-1}));
  Twofold<V> product{select(rising, V(T{1}), f), V(T{0})};
  for (T j = 1; any(count >= j); ++j) {
    const V factor = select(count >= j, fma(step, V(j), f), V(T{1}));
    const Twofold<V> next = exact_product(product.high, factor);
    product = {next.high, fma(product.low, factor, next.low)};
  }

  V q;  // 1 / gamma(1 + f) = 1 + f q.
  if constexpr (sizeof(T) == 4) {
    q = horner(f, -0x1.11cfb2p-10F, 0x1.d16d3ap-8F, -0x1.3c851p-7F, -0x1.598596p-5F, 0x1.551492p-3F,
               -0x1.58182ap-5F, -0x1.4fcf46p-1F, 0x1.2788dp-1F);
  } else {
    q = horner(f, 0x1.3352b781ffb66p-28, -0x1.aecc8c9418ecp-23, 0x1.3063499ca2974p-20,
               -0x1.5038d117dd05ep-20, -0x1.51cfa54715c4bp-16, 0x1.0c8ab3275d434p-13,
               -0x1.c364f8e4e0fc6p-13, -0x1.317113a4be8a3p-10, 0x1.d919c52424595p-8,
               -0x1.3b4af282ddceap-7, -0x1.59af103c2ebfap-5, 0x1.5512320b4336cp-3,
               -0x1.5815e8fa271b5p-5, -0x1.4fcf4026afa26p-1, 0x1.2788cfc6fb619p-1);
  }
  const V reciprocal = fma(f, q, V(T{1}));
  const V falling = copysign(fma(product.high, reciprocal, product.low * reciprocal), product.high);
  V result =
      select(rising, product.high + product.low, V(T{1})) / select(rising, reciprocal, falling);

  if (any(large)) result = select(large, gamma_of_large(x), result);
  return select(x == n && x < T{0}, V(Ieee<T>::nan), result);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
