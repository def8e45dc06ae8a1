// The activations that are built on 1 / (1 + exp(-u)). Their bounds hold over all of float and
// double, far into the negative tail too, and they reach their limits at the infinities.
#pragma once

#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/newton.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// The gate 1 / (1 + exp(-u)), from exp(-|u|). That is kept 2^headroom too large, so that a product
/// which is normal loses nothing to a subnormal factor.
template <class V>
class Gate {
 public:
  using T = ScalarOf<V>;
  static constexpr int headroom = 72;
  /// Here the power of two is 0 itself, and any product that the gate is used for rounds to 0.
  static constexpr T reach = (Ieee<T>::bias + headroom) * Log2<T>::high;
  using Terms = ExpTerms<V, Ieee<T>::bias + headroom>;

  /// `decay` is of -|u|, or of -reach if that is larger. Only the sign of `side` counts: it is u's.
  ULPZERO_FN Gate(const V& side, const Terms& decay) : side_(side) {
    const V power = power_of_two(decay.shifted);
    decay_ = fma(power, decay.head + decay.tail(), power);
    denominator_ = fma(decay_, V(T{unit}), V(T{1}));
  }

  [[nodiscard]] ULPZERO_FN V times(const V& factor) const {
    const auto negative = side_ < T{0};
    return factor * quotient(select(negative, decay_, V(T{1})), denominator_) *
           select(negative, V(T{unit}), V(T{1}));
  }

  /// The derivative of x gate(u(x)), from a finite x u'(x).
  [[nodiscard]] ULPZERO_FN V slope(const V& rate) const {
    const auto negative = side_ < T{0};
    const V closed = quotient(select(negative, V(1 / unit), decay_), denominator_);
    return times(fma(rate * T{unit}, closed, V(T{1})));
  }

 private:
  static constexpr T unit = 0x1p-72;

  V side_;
  V decay_;
  V denominator_;
};

template <class V>
ULPZERO_FN Gate<V> silu_gate(const V& x) {
  return {x, typename Gate<V>::Terms(-at_most(abs(x), Gate<V>::reach))};
}

/// 1 / (1 + exp(-x)), within 3 ULP.
template <class V>
ULPZERO_FN V sigmoid(const V& x) {
  return silu_gate(x).times(V(ScalarOf<V>{1}));
}

/// x sigmoid(x), within 4 ULP.
template <class V>
ULPZERO_FN V silu(const V& x) {
  return silu_gate(x).times(at_least(x, -Gate<V>::reach));
}

/// The derivative of silu, within 8 ULP. For x in [-2, -0.5], around its zero, the
/// absolute error is under epsilon instead: 2^-23 in float and 2^-52 in double.
template <class V>
ULPZERO_FN V silu_slope(const V& x) {
  return silu_gate(x).slope(copysign(at_most(abs(x), Gate<V>::reach), x));
}

/// gelu_tanh's u is x (linear + cubic x^2).
template <class T>
struct GeluTanh {
  static constexpr bool single = sizeof(T) == 4;
  /// The gate is wholly open or shut before this.
  static constexpr T reach = 32;
  /// Short, so that its difference from linear + cubic x^2 is exact.
  static constexpr T linear_high = single ? 0x1.9884p0 : 0x1.9884533d436p0;
  static constexpr T linear_low = single ? 0x1.4cf50ep-18 : 0x1.42343f2cf1403p-46;
  static constexpr T cubic_high = single ? 0x1.2444f2p-4 : 0x1.2444f2a4d8b4bp-4;
  static constexpr T cubic_low = single ? 0x1.49b16ap-29 : -0x1.6c843a29d1c7p-61;
};

/// u needs twice the precision, since its absolute error is the relative error of the tail.
template <class V>
ULPZERO_FN Gate<V> gelu_tanh_gate(const V& x) {
  using C = GeluTanh<ScalarOf<V>>;
  const V a = -at_most(abs(x), C::reach);
  const Twofold<V> square = exact_product(a, a);
  const V cubic(C::cubic_high);
  const V high = fma(cubic, square.high, V(C::linear_high));
  const V low = fma(cubic, square.high, V(C::linear_high) - high) +
                fma(V(C::cubic_low), square.high, fma(cubic, square.low, V(C::linear_low)));
  const Twofold<V> u = exact_product(a, high);
  return {x, typename Gate<V>::Terms(
                 Twofold<V>{at_least(u.high, -Gate<V>::reach), fma(a, low, u.low)})};
}

/// x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2, within 4 ULP.
template <class V>
ULPZERO_FN V gelu_tanh(const V& x) {
  return gelu_tanh_gate(x).times(at_least(x, -GeluTanh<ScalarOf<V>>::reach));
}

/// The derivative of gelu_tanh, within 8 ULP. For x in [-2, -0.5], around its zero, the
/// absolute error is under epsilon instead: 2^-23 in float and 2^-52 in double.
template <class V>
ULPZERO_FN V gelu_tanh_slope(const V& x) {
  using T = ScalarOf<V>;
  using C = GeluTanh<T>;
  const V a = copysign(at_most(abs(x), C::reach), x);
  constexpr auto cubic = static_cast<T>(3 * (double{C::cubic_high} + C::cubic_low));
  return gelu_tanh_gate(x).slope(a * horner(a * a, cubic, C::linear_high + C::linear_low));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
