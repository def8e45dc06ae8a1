// exp and log with more than the working precision, for functions that magnify their errors.
#pragma once

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/newton.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// exp(x) = 2^k (1 + head + tail), with a relative error under 2^-25.5 in float and 2^-54.5 in
/// double. The low bits of `shifted` hold k + bias_of_k. |x| is under 170 in float, 1400 in double.
template <class V, int bias_of_k = 2 * Ieee<ScalarOf<V>>::bias>
struct ExpTerms {
  using T = ScalarOf<V>;

  V shifted;
  V head;  ///< x - k log(2) is head + rest, and little more than log(2) / 2.
  V rest;

  ULPZERO_FN explicit ExpTerms(const V& x) { rest = reduce(x) * -Log2<T>::low; }

  /// The low part is at most 2^-12.
  ULPZERO_FN explicit ExpTerms(const Twofold<V>& x) {
    rest = fma(reduce(x.high), V(-Log2<T>::low), x.low);
  }

  [[nodiscard]] ULPZERO_FN V tail() const {
    const V r = head + rest;
    return fma(r * r, exp_remainder(r), rest);
  }

  /// The tail of -x, whose head is -head.
  [[nodiscard]] ULPZERO_FN V opposite_tail() const {
    const V r = head + rest;
    return fma(r * r, exp_remainder(-r), -rest);
  }

  /// exp(x) / 2^k. The low part is up to a twelfth of the high one.
  [[nodiscard]] ULPZERO_FN Twofold<V> mantissa() const {
    const Twofold<V> sum = ordered_sum(V(T{1}), head);
    return {sum.high, sum.low + tail()};
  }

  /// 2^k p, rounded once.
  [[nodiscard]] ULPZERO_FN V scale(const V& p) const {
    static_assert(bias_of_k == 2 * Ieee<T>::bias);
    return times_power_of_two(p, shifted);
  }

 private:
  /// Sets `shifted` and `head`, and returns k.
  ULPZERO_FN V reduce(const V& x) {
    constexpr T shift = Ieee<T>::rounder + bias_of_k;
    shifted = fma(x, V(Log2<T>::inverse), V(shift));
    const V k = shifted - shift;
    head = fma(k, V(-Log2<T>::high), x);
    return k;
  }
};

/// exp(high + low) within 1 ULP. Where |high| is past `exp_reach`, low may be anything.
template <class V>
ULPZERO_FN V exp(const Twofold<V>& x) {
  using T = ScalarOf<V>;
  constexpr T reach = exp_reach<T>;
  const ExpTerms<V> terms(x);
  const Twofold<V> mantissa = terms.mantissa();
  return select(
      x.high < -reach, V(T{0}),
      select(x.high > reach, V(Ieee<T>::infinity), terms.scale(mantissa.high + mantissa.low)));
}

/// log(x) with a relative error under 2^-33 in float and 2^-63 in double, for a positive, finite x.
/// Any other x gives some finite value.
template <class V>
ULPZERO_FN Twofold<V> twofold_log(const V& x) {
  using T = ScalarOf<V>;
  const auto [k, f] = LogParts<V>(x);

  // log(1 + f) = u + u^3 / 12 + u^3 w(u^2), where u = f / (1 + f / 2).
  const V half = f * T{0.5};
  const V d = half + T{1};
  const V r = refine_reciprocal<sizeof(T) == 4 ? 2 : 4>(d, horner(d, T{-0x1.e9cp-1}, T{0x1.f88p0}));
  const V u = f * r;
  const V u_low = fma(-u, half, f - u) * r;
  const Twofold<V> square = exact_product(u, u);
  const Twofold<V> cube = exact_product(square.high, u);
  const V z = square.high;
  V w;
  if constexpr (sizeof(T) == 4) {
    w = horner(z, 0x1.e2f2cep-12F, 0x1.2438f4p-9F, 0x1.999a7ap-7F, -0x1.01fedep-28F);
  } else {
    w = horner(z, 0x1.ecf0b3533774p-23, 0x1.ddf1cee2ff47p-21, 0x1.1122971823a9cp-18,
               0x1.3b1353bd1bb7ap-16, 0x1.745d1878531c4p-14, 0x1.c71c71c4be604p-12,
               0x1.24924924939bep-9, 0x1.999999999998ep-7, 0x1.59b667305a029p-58);
  }
  const V slope = horner(z, T{0.0625}, T{0.25}, T{1});  // Of the series, to carry u_low through it.
  const V twelfth(T{1} / 12);
  const V series = fma(cube.high, twelfth, u);
  V low = fma(cube.high, twelfth, u - series);
  low = fma(fma(square.low, u, cube.low), twelfth, fma(u_low, slope, low));

  const V high = fma(k, V(Log2<T>::high), series);
  low = low + (fma(k, V(Log2<T>::high), -high) + series);
  return ordered_sum(high, fma(cube.high, w, fma(k, V(Log2<T>::low), low)));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
