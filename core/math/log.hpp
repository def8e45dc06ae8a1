#pragma once

#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

inline constexpr double sqrt_half = 0x1.6a09e667f3bcdp-1;

/// Ieee<T>::rounder plus the exponent field of these bits.
template <class T, class Words>
ULPZERO_FN auto shifted_exponent(const Words& bits) {
  using Format = Ieee<T>;
  return reinterpret<T>((bits >> Format::fraction_bits) +
                        bit_cast<typename Format::Bits>(T{Format::rounder}));
}

/// x = 2^k (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)), for a positive, finite x. Any other x gives
/// an f in that range too.
template <class V>
struct LogParts {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  using Bits = typename Format::Bits;

  V k;
  V f;

  ULPZERO_FN explicit LogParts(const V& x) {
    constexpr T smallest_normal = std::numeric_limits<T>::min();
    constexpr T lift = static_cast<T>(Format::fraction + 1);
    const auto subnormal = x < smallest_normal;
    const Bits root_half = bit_cast<Bits>(static_cast<T>(sqrt_half));
    const auto bits =
        reinterpret<Bits>(select(subnormal, x * lift, x)) + (bit_cast<Bits>(T{1}) - root_half);
    f = reinterpret<T>((bits & Format::fraction) + root_half) - T{1};
    constexpr T origin = Format::rounder + Format::bias;
    k = shifted_exponent<T>(bits) - select(subnormal, V(origin + Format::fraction_bits), V(origin));
  }
};

/// `result` for a positive, finite x, and otherwise what every logarithm gives.
template <class V>
ULPZERO_FN V with_log_limits(const V& x, const V& result) {
  using T = ScalarOf<V>;
  using Format = Ieee<T>;
  const V not_positive = select(x == T{0}, V(-Format::infinity), V(Format::nan));
  return select(x > T{0}, select(x == Format::infinity, x, result), not_positive);
}

/// Within 1 ULP over all of float and double. log(±0) is -inf, and a negative x gives NaN.
template <class V>
ULPZERO_FN V log(const V& x) {
  using T = ScalarOf<V>;
  const auto [k, f] = LogParts<V>(x);

  // log(1 + f) = f - f^2/2 + s (f^2/2 + z q(z)), where s = f / (2 + f) and z = s^2.
  const V s = f / (f + T{2});
  const V z = s * s;
  V q;
  if constexpr (sizeof(T) == 4) {
    q = horner(z, 0x1.ec01b6p-3F, 0x1.23f24ep-2F, 0x1.999bd2p-2F, 0x1.555554p-1F);
  } else {
    q = horner(z, 0x1.2f0412c7f518dp-3, 0x1.39a1e165cb2d6p-3, 0x1.74663d27ceb56p-3,
               0x1.c71c52138216bp-3, 0x1.24924941e1efep-2, 0x1.999999997ff15p-2,
               0x1.5555555555592p-1);
  }
  const V half_square = f * f * T{0.5};
  const V small = fma(s, fma(z, q, half_square), k * Log2<T>::low);
  return with_log_limits(x, fma(k, V(Log2<T>::high), f - (half_square - small)));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
