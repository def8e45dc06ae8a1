// Takes the multiples of pi/2 out of an angle of any size.
#pragma once

#include <cstdint>

#include <ulpzero/core/math/scalar.hpp>
#include <ulpzero/core/math/twofold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

/// pi/2 as the sum of three numbers.
template <class T>
struct HalfPi {
  static constexpr bool single = sizeof(T) == 4;
  static constexpr T high = static_cast<T>(0x1.921fb54442d18p0);
  static constexpr T middle = static_cast<T>(single ? -0x1.777a5cp-25 : 0x1.1a62633145c07p-54);
  static constexpr T low = static_cast<T>(single ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110);
};

/// The angle (number mod 4) pi/2 + rest, where |rest| is at most a little over pi/4.
template <class V>
struct Quadrant {
  Twofold<V> rest;
  decltype(reinterpret<typename Ieee<ScalarOf<V>>::Bits>(V{})) number;
};

/// Payne and Hanek's method, for x >= 2^-10: of the bits of 2/pi, only a window that depends on
/// the exponent of x reaches the product modulo 4.
template <class T>
ULPZERO_RARE_FN Quadrant<T> quadrant_of_huge(T x) {
  using Word = std::uint64_t;
  using Format = Ieee<double>;
  static constexpr Word two_over_pi[] = {0,
                                         0xA2F9836E4E441529,
                                         0xFC2757D1F534DDC0,
                                         0xDB6295993C439041,
                                         0xFE5163ABDEBBC561,
                                         0xB7246E3A424DD2E0,
                                         0x06492EEA09D1921C,
                                         0xFE1DEB1CB129A73E,
                                         0xE88235F52EBB4484,
                                         0xE99C7026B45F7E41,
                                         0x3991D639835339F4,
                                         0x9C845F8BBDF9283B,
                                         0x1FF897FFDE05980F,
                                         0xEF2F118B5A0A6D1F,
                                         0x6D367ECF27CB09B7,
                                         0x4F463F669E5FEA2D,
                                         0x7527BAC7EBE5F17B,
                                         0x3D0739F78A5292EA,
                                         0x6BFB5FB11F8D5D08,
                                         0x56033046FC7B6BAB};
  if (x == Ieee<T>::infinity) return {{Ieee<T>::nan, Ieee<T>::nan}, 0};

  const auto bits = bit_cast<Word>(static_cast<double>(x));
  const Word mantissa = (bits & Format::fraction) | (Format::fraction + 1);
  // Bit i of the table is worth 2^(63 - i). Those before `start` only add multiples of 4.
  const int start = static_cast<int>(bits >> Format::fraction_bits) - Format::bias + 10;
  const auto window = [&](int i) {
    const Word* words = two_over_pi + start / 64 + i;
    return words[0] << start % 64 | words[1] >> 1 >> (63 - start % 64);
  };

  // x 2/pi modulo 4, with 126 bits of fraction. No double cancels more than 62 of them.
  const Word carried = multiply_high(mantissa, window(2));
  const Word lower = mantissa * window(1) + carried;
  const Word upper =
      mantissa * window(0) + multiply_high(mantissa, window(1)) + (lower < carried ? 1 : 0);

  // Read as a signed number, the fraction is the distance from the nearest integer.
  const auto piece = [](auto word) { return static_cast<double>(static_cast<std::int64_t>(word)); };
  Twofold<double> fraction =
      ordered_sum(piece(static_cast<std::int64_t>(upper << 2) >> 11) * 0x1p-53,
                  piece((upper & 0x1FF) << 44 | lower >> 20) * 0x1p-106);
  fraction.low += piece(lower & 0xFFFFF) * 0x1p-126;

  using Pi = HalfPi<double>;
  const Twofold<double> product = exact_product(fraction.high, double{Pi::high});
  const double low = fma(fraction.low, Pi::high, fma(fraction.high, Pi::middle, product.low));
  const auto high = static_cast<T>(product.high + low);
  return {{high, static_cast<T>((product.high - high) + low)},
          static_cast<typename Ieee<T>::Bits>((upper + (Word{1} << 61)) >> 62)};
}

/// For x >= 0. The rest of an infinity is NaN. Where much cancels, rest.low is not small beside
/// rest.high; but then both are tiny.
template <class V>
ULPZERO_FN Quadrant<V> quadrant(V x) {
  using T = ScalarOf<V>;
  using Bits = typename Ieee<T>::Bits;
  using Pi = HalfPi<T>;
  constexpr T rounder = Ieee<T>::rounder;
  const V shifted = fma(x, V(static_cast<T>(0x1.45f306dc9c883p-1)), V(rounder));
  const V k = shifted - rounder;

  // Both `first` and `first - high` are exact. Up to `huge`, three parts of pi/2 are enough for
  // the worst cancellation.
  const V first = fma(k, V(-Pi::high), x);
  V high = first - k * Pi::middle;
  V low = fma(k, V(-Pi::low), fma(k, V(-Pi::middle), first - high));
  auto number = reinterpret<Bits>(shifted);

  constexpr T huge = sizeof(T) == 4 ? 0x1p17 : 0x1p36;
  const auto redo = [](T angle, T& rest_high, T& rest_low, Bits& count) {
    const Quadrant<T> found = quadrant_of_huge(angle);
    rest_high = found.rest.high;
    rest_low = found.rest.low;
    count = found.number;
  };
  lanewise(x > huge, redo, x, high, low, number);
  return {{high, low}, number};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
