#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// Past this, in either direction, exp is 0 or infinity.
template <class T>
inline constexpr T exp_reach = sizeof(T) == 4 ? 104 : 746;

/// exp(x) = 2^k p, where the low bits of `shifted` hold k + bias_of_k.
template <class V, int bias_of_k>
struct ExpParts {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;

  V p;
  V shifted;

  ULPZERO_FN explicit ExpParts(const V& x) {
    constexpr T shift = Format::rounder + bias_of_k;
    shifted = fma(x, V(Log2<T>::inverse), V(shift));
    const V k = shifted - shift;
    const V r = fma(k, V(-Log2<T>::low), fma(k, V(-Log2<T>::high), x));
    if constexpr (sizeof(T) == 4) {
      p = horner(r, 0x1.694cd2p-10F, 0x1.123988p-7F, 0x1.555a26p-5F, 0x1.555492p-3F, 0x1.fffffap-2F,
                 1.0F, 1.0F);
    } else {
      p = horner(r, 0x1.ad937209d2824p-26, 0x1.28ae10fca39b6p-22, 0x1.71df18b9a1062p-19,
                 0x1.a019994c1311ep-16, 0x1.a01a012ffa32bp-13, 0x1.6c16c1847c94ap-10,
                 0x1.1111111126b2ep-7, 0x1.55555555506acp-5, 0x1.55555555554fep-3,
                 0x1.000000000000ap-1, 1.0, 1.0);
    }
  }
};

/// `exp`, with the same bits and less work, for x <= 0 or NaN.
template <class V>
ULPZERO_FN V exp_nonpositive(const V& x) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  constexpr T reach = exp_reach<T>;
  const ExpParts<V, Format::bias + 64> parts(x);
  const V scale =
      reinterpret<T>(reinterpret<typename Format::Bits>(parts.shifted) << Format::fraction_bits);
  return select(x < -reach, V(T{0}), parts.p * scale * T{0x1p-64});
}

/// Within 1 ULP over all of float and double.
template <class V>
ULPZERO_FN V exp(const V& x) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  constexpr T reach = exp_reach<T>;
  const ExpParts<V, 2 * Format::bias> parts(select(x > reach, V(reach), x));
  // 2^k as two normal factors, so that only the last product overflows or rounds to a subnormal.
  const auto bits = reinterpret<typename Format::Bits>(parts.shifted);
  const auto first = (bits << (Format::fraction_bits - 1)) & Format::exponent;
  const auto second = (bits << Format::fraction_bits) - first;
  return select(x < -reach, V(T{0}), parts.p * reinterpret<T>(first) * reinterpret<T>(second));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
