// math::widen and math::narrow for a caller's own code. The library's count on strict flags and on
// the mode that each call sets. These overloads use integers alone, and so give the same bits under
// fast math, flushed subnormals and any rounding mode.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <ulpzero/core/fields.hpp>
#include <ulpzero/core/math/storage.hpp>

namespace ulpzero::detail {

/// The bits of the To nearest to the From with these bits, ties to even, or of the canonical NaN.
template <class To, class From>
ULPZERO_FN std::uint64_t reformat(std::uint64_t bits) {
  using In = Fields<From>;
  using Out = Fields<To>;
  const std::uint64_t sign = (bits & In::sign) != 0 ? Out::sign : 0;
  const std::uint64_t magnitude = bits & ~In::sign;
  if (magnitude > In::infinity) return Out::infinity | (Out::unit >> 1);
  if (magnitude == In::infinity) return sign | Out::infinity;
  if (magnitude == 0) return sign;

  // The leading one goes to bit `top`, which leaves room to round above it and below.
  constexpr int top = 61;
  const int stored = magnitude < In::unit ? 1 : static_cast<int>(magnitude >> In::fraction_bits);
  std::uint64_t significand = (magnitude - (stored - 1) * In::unit) << (top - In::fraction_bits);
  int exponent = stored - In::bias + Out::bias;
  for (; significand >> top == 0; significand <<= 1) --exponent;
  if (exponent > 2 * Out::bias) return sign | Out::infinity;

  const int dropped = top - Out::fraction_bits + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > top + 1) return sign;
  const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
  const std::uint64_t rounded =
      (significand + below_half + (significand >> dropped & 1)) >> dropped;
  // The leading one, and any carry out of it, add to the exponent.
  return sign | ((exponent < 1 ? 0 : exponent - 1) * Out::unit + rounded);
}

}  // namespace ulpzero::detail

// Not every compiler puts constraints in linker names, so the return types are spelled differently
// from those of the general forms.
namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <std::same_as<Float16> T>
ULPZERO_FN float widen(T stored) {
  // An infinity or a NaN, which keeps its payload, involves no arithmetic.
  if ((stored.bits & 0x7C00U) == 0x7C00U) return decode<T>(Word<T>{stored.bits});
  return bit_cast<float>(static_cast<std::uint32_t>(detail::reformat<float, T>(stored.bits)));
}

template <class T, Arithmetic From>
  requires(Element<From> && std::floating_point<From> && !std::integral<T>)
ULPZERO_FN std::type_identity_t<T> narrow(From value) {
  const std::uint64_t bits = detail::reformat<T, From>(bit_cast<Unsigned<sizeof(From)>>(value));
  return bit_cast<T>(static_cast<Unsigned<sizeof(T)>>(bits));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
