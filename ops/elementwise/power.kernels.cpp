#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/core/math/remainder.hpp>
#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class V>
struct Division {
  V quotient;
  V remainder;
};

/// Of integers, rounded down.
template <class V>
ULPZERO_KERNEL Division<V> divide_down(const V& a, const V& b) {
  using T = ScalarOf<V>;
  // Dividing by 0 traps, and so may dividing by -1.
  const V divisor = select(b == T{0} || b == T{-1}, V(1), b);
  const V quotient = a / divisor;
  const V rest = a - quotient * divisor;
  const V over = select(rest != T{0} && (rest ^ b) < T{0}, V(-1), V(0));
  const V negated = reinterpret<T>(-reinterpret<Word<T>>(a));
  return {select(b == T{0}, V(0), select(b == T{-1}, negated, quotient + over)), rest + (b & over)};
}

template <class V>
ULPZERO_KERNEL V integer_power(const V& base, const V& exponent) {
  using T = ScalarOf<V>;
  using W = Word<T>;
  const auto negative = exponent < T{0};
  Lanes<W> factor = reinterpret<W>(base);
  Lanes<W> product(1);
  for (V left = select(negative, exponent & T{1}, exponent); any(left != T{0}); left = left >> 1) {
    product = select((left & T{1}) != T{0}, product * factor, product);
    factor = factor * factor;
  }
  return select(negative && base != T{1} && base != T{-1}, V(0), reinterpret<T>(product));
}

template <class T>
struct QuotientProgram : CostlyProgram<T, T, T> {
  using V = Lanes<T>;
  Quotient function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    const bool rest = function == Quotient::remainder;
    if constexpr (std::is_integral_v<T>) {
      each([rest](V a, V b) {
        const Division<V> division = divide_down(a, b);
        return rest ? division.remainder : division.quotient;
      });
    } else if (rest) {
      each([](V a, V b) { return math::remainder(a, b); });
    } else {
      each([](V a, V b) { return math::floor_divide(a, b); });
    }
  }
};

template <class T>
struct PowerProgram : CostlyProgram<T, T, T> {
  using V = Lanes<T>;
  Power function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    if constexpr (std::is_integral_v<T>) {
      for_values([](V a, V b) { return integer_power(a, b); }, strips...);
    } else {
      for_values([](V a, V b) { return math::pow(a, b); }, strips...);
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Quotient, with_strip)
ULPZERO_PROGRAM(Power, with_strip)
