// Between stored elements and the values that operators compute with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// The unsigned integer of this many bytes. Data moves as these, whatever its type.
template <std::size_t bytes>
using Unsigned = std::conditional_t<
    bytes == 1, std::uint8_t,
    std::conditional_t<bytes == 2, std::uint16_t,
                       std::conditional_t<bytes == 4, std::uint32_t, std::uint64_t>>>;

/// An element's bits in a register, extended with zeros.
template <class T>
using Word = Unsigned<(sizeof(T) < 4 ? 4 : sizeof(T))>;

/// What sums of T are computed in. For integers it is unsigned, so that they wrap.
template <class T>
using Compute = std::conditional_t<std::is_integral_v<T>, std::uint64_t,
                                   std::conditional_t<sizeof(T) == 8, double, float>>;

// Where the hardware converts, these three have overloads.

template <class W>
ULPZERO_FN auto from_half(const W& word) {
  const W shifted = (word & 0x7FFFU) << 13;
  const W finite = reinterpret<std::uint32_t>(reinterpret<float>(shifted) * 0x1p112F);
  const W magnitude = select((word & 0x7C00U) == 0x7C00U, shifted | 0x7F800000U, finite);
  return reinterpret<float>(magnitude | ((word & 0x8000U) << 16));
}

/// Of anything but NaN.
template <class V>
ULPZERO_FN auto to_half(const V& x) {
  auto bits = reinterpret<std::uint32_t>(x);
  using W = decltype(bits);
  const V magnitude = abs(x);
  const W rebiased = reinterpret<std::uint32_t>(magnitude) - (112U << 23);
  const W normal = (rebiased + 0xFFFU + ((bits >> 13) & 1U)) >> 13;
  // Beside 0.5, a float's last bit is worth the smallest subnormal float16.
  const W subnormal = reinterpret<std::uint32_t>(magnitude + 0.5F) - 0x3F000000U;
  const W finite = select(magnitude < 0x1p-14F, subnormal, normal);
  return select(magnitude < 0x1p16F, finite, W(0x7C00U)) | ((bits >> 16) & 0x8000U);
}

/// The same.
template <class V>
ULPZERO_FN auto to_bfloat(const V& x) {
  const auto bits = reinterpret<std::uint32_t>(x);
  return (bits + 0x7FFFU + ((bits >> 16) & 1U)) >> 16;
}

/// The value of a word that holds a T, exactly.
template <class T, class W>
ULPZERO_FN auto decode(const W& word) {
  if constexpr (std::is_same_v<T, Float16>) {
    return from_half(word);
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return reinterpret<float>(word << 16);
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return reinterpret<std::uint64_t>(convert<std::int64_t>(reinterpret<std::int32_t>(word)));
  } else if constexpr (std::is_integral_v<T>) {
    return convert<std::uint64_t>(word);
  } else {
    return reinterpret<T>(word);
  }
}

/// A double as a float whose last bit is set if anything was lost, so that a second rounding, to a
/// narrower type, gives what one direct rounding would.
template <class V>
ULPZERO_FN auto round_to_odd(const V& x) {
  const auto nearest = convert<float>(x);
  const V back = convert<double>(nearest);
  const auto bits = reinterpret<std::uint32_t>(nearest);
  const auto truncated = select(abs(back) > abs(x), bits - 1U, bits);
  return reinterpret<float>(select(back == x, bits, truncated | 1U));
}

/// The word of the T nearest to x, ties to even, and the canonical NaN where `nan` says
/// that x is one. T is floating.
template <class T, class V, class Mask>
ULPZERO_FN auto encode(const V& x, const Mask& nan) {
  if constexpr (std::is_floating_point_v<T>) {
    auto bits = reinterpret<Word<T>>(convert<T>(x));
    return select(nan, decltype(bits)(Ieee<T>::canonical_nan), bits);
  } else if constexpr (std::is_same_v<ScalarOf<V>, double>) {
    return encode<T>(round_to_odd(x), nan);
  } else {
    using W = decltype(reinterpret<std::uint32_t>(x));
    if constexpr (std::is_same_v<T, BFloat16>) {
      return select(nan, W(0x7FC0U), to_bfloat(x));
    } else {
      return select(nan, W(0x7E00U), to_half(x));
    }
  }
}

/// The word that stores x as a T.
template <class T, class V>
ULPZERO_FN auto encode(const V& x) {
  if constexpr (std::is_integral_v<T>) {
    return convert<Word<T>>(x);
  } else {
    return encode<T>(x, is_nan(x));
  }
}

/// A stored floating value in its compute type.
template <class T>
ULPZERO_FN Compute<T> widen(T stored) {
  return decode<T>(Word<T>{bit_cast<Unsigned<sizeof(T)>>(stored)});
}

/// A float or double rounded once to the floating type T.
template <class T, Arithmetic From>
ULPZERO_FN T narrow(From value) {
  return bit_cast<T>(static_cast<Unsigned<sizeof(T)>>(encode<T>(value)));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
