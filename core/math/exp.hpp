#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Past this, on either side, exp is 0 or infinity.
template <class T>
inline constexpr T exp_reach = sizeof(T) == 4 ? 104 : 746;

/// `one` (exp(r) - 1 - r) / r^2, for |r| up to log(2) / 2. `one` is a power of two.
template <class V>
ULPZERO_FN V exp_remainder(const V& r, ScalarOf<V> one = 1) {
  const auto polynomial = [&](auto... coefficients) { return horner(r, coefficients * one...); };
  if constexpr (sizeof(one) == 4) {
    return polynomial(0x1.694cd2p-10F, 0x1.123988p-7F, 0x1.555a26p-5F, 0x1.555492p-3F,
                      0x1.fffffap-2F);
  } else {
    return polynomial(0x1.ad937209d2824p-26, 0x1.28ae10fca39b6p-22, 0x1.71df18b9a1062p-19,
                      0x1.a019994c1311ep-16, 0x1.a01a012ffa32bp-13, 0x1.6c16c1847c94ap-10,
                      0x1.1111111126b2ep-7, 0x1.55555555506acp-5, 0x1.55555555554fep-3,
                      0x1.000000000000ap-1);
  }
}

/// 2^k, where the low bits of `shifted` hold k + bias. It is 0 where they hold 0.
template <class V>
ULPZERO_FN V power_of_two(const V& shifted) {
  using Format = Ieee<ScalarOf<V>>;
  return reinterpret<ScalarOf<V>>(reinterpret<typename Format::Bits>(shifted)
                                  << Format::fraction_bits);
}

/// 2^k p, where the low bits of `shifted` hold k + 2 bias. It takes 2^k as two normal factors, so
/// that only the last product overflows or rounds to a subnormal.
template <class V>
ULPZERO_FN V times_power_of_two(const V& p, const V& shifted) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  const auto bits = reinterpret<typename Format::Bits>(shifted);
  const auto first = (bits << (Format::fraction_bits - 1)) & Format::exponent;
  const auto second = (bits << Format::fraction_bits) - first;
  return p * reinterpret<T>(first) * reinterpret<T>(second);
}

/// exp(x) = 2^(k + headroom) p, and the low bits of `shifted` hold k + headroom + bias_of_k. A
/// headroom only scales p by a power of two, so it changes no bit of the product.
template <class V, int headroom, int bias_of_k>
struct ExpParts {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;

  V p;
  V shifted;

  ULPZERO_FN explicit ExpParts(const V& x) {
    constexpr T shift = Format::rounder + (headroom + bias_of_k);
    shifted = fma(x, V(Log2<T>::inverse), V(shift));
    const V k = shifted - shift;
    const V r = fma(k, V(-Log2<T>::low), fma(k, V(-Log2<T>::high), x));
    constexpr T one = T{1} / static_cast<T>(std::uint64_t{1} << headroom);
    p = fma(fma(exp_remainder(r, one), r, V(one)), r, V(one));
  }
};

/// `exp`, with the same bits and less work, for x <= 0 or NaN.
template <class V>
ULPZERO_FN V exp_nonpositive(const V& x) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  // With this headroom the power of two is normal wherever the result is not 0. At `lowest` it is
  // 0 itself, so -inf takes no slow path for subnormals on a CPU.
  constexpr int headroom = 60;
  constexpr T lowest = -(Format::bias + headroom) * Log2<T>::high;
  const ExpParts<V, headroom, Format::bias> parts(at_least(x, lowest));
  return parts.p * power_of_two(parts.shifted);
}

/// Within 1 ULP over all of float and double.
template <class V>
ULPZERO_FN V exp(const V& x) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  constexpr T reach = exp_reach<T>;
  const ExpParts<V, 0, 2 * Format::bias> parts(at_most(x, reach));
  return select(x < -reach, V(T{0}), times_power_of_two(parts.p, parts.shifted));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
