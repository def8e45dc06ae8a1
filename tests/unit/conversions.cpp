// The caller's widen and narrow against the library's encode and decode.
#include <doctest/doctest.h>

#include <cstdint>
#include <random>

#include <ulpzero/conversions.hpp>

TYPE_TO_STRING(ulpzero::Float16);
TYPE_TO_STRING(ulpzero::BFloat16);

namespace ulpzero {
namespace {

using math::bit_cast;
using math::Unsigned;

/// Tries every sign and exponent, with fractions at and beside a tie at every bit.
template <class To, class From>
int count_misrounded() {
  using Bits = Unsigned<sizeof(From)>;
  constexpr int fraction_bits = math::Ieee<From>::fraction_bits;
  std::mt19937_64 random(1);
  int wrong = 0;
  for (Bits high = 0; high <= ~Bits{0} >> fraction_bits; ++high) {
    for (int bit = 0; bit <= fraction_bits; ++bit) {
      for (const Bits above : {Bits{0}, static_cast<Bits>(random()), ~Bits{0}}) {
        const Bits tie = (above << 1 | 1) << bit & math::Ieee<From>::fraction;
        for (const Bits step : {~Bits{0}, Bits{0}, Bits{1}}) {
          const auto x = bit_cast<From>(static_cast<Bits>((high << fraction_bits | tie) + step));
          wrong += bit_cast<Unsigned<sizeof(To)>>(math::narrow<To>(x)) != math::encode<To>(x);
        }
      }
    }
  }
  return wrong;
}

TEST_SUITE("a caller's conversions") {
  TEST_CASE_TEMPLATE("narrow rounds as the library does", T, Float16, BFloat16, float, double) {
    CHECK(count_misrounded<T, float>() == 0);
    CHECK(count_misrounded<T, double>() == 0);
  }

  TEST_CASE("widen gives the library's float for every float16") {
    int wrong = 0;
    for (std::uint32_t word = 0; word <= 0xFFFF; ++word) {
      wrong += bit_cast<std::uint32_t>(math::widen(Float16{static_cast<std::uint16_t>(word)})) !=
               bit_cast<std::uint32_t>(math::decode<Float16>(word));
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace ulpzero
