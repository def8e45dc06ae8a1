// widen and narrow, on every 16-bit value and round every point where rounding changes.
#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <limits>

#include <ulpzero/core/math/storage.hpp>

TYPE_TO_STRING(ulpzero::Float16);
TYPE_TO_STRING(ulpzero::BFloat16);

namespace ulpzero {
namespace {

template <class T>
struct Format {
  static constexpr int mantissa = std::is_same_v<T, Float16> ? 10 : 7;
  static constexpr int bias = (1 << (14 - mantissa)) - 1;
  static constexpr unsigned infinity = 0x7FFFU >> mantissa << mantissa;

  /// By IEEE 754's definition, for a clear sign bit. Infinity reads as the next power of two.
  static double value(unsigned bits) {
    const auto exponent = static_cast<int>(bits >> mantissa);
    const unsigned significand = bits % (1U << mantissa) + (exponent == 0 ? 0 : 1U << mantissa);
    return std::ldexp(significand, (exponent == 0 ? 1 : exponent) - bias - mantissa);
  }
};

TEST_CASE_TEMPLATE("widen is exact", T, Float16, BFloat16) {
  using F = Format<T>;
  for (unsigned bits = 0; bits <= 0xFFFF; ++bits) {
    const float wide = math::widen(T{static_cast<std::uint16_t>(bits)});
    const unsigned size = bits & 0x7FFF;
    const double expected = size == F::infinity ? HUGE_VAL : F::value(size);
    const bool right = size > F::infinity
                           ? std::isnan(wide)
                           : std::abs(wide) == expected && std::signbit(wide) == (bits != size);
    REQUIRE_MESSAGE(right, "bits ", bits);
  }
}

template <class T, class From>
bool rounds_to(From x, unsigned bits) {
  return math::narrow<T>(x).bits == bits && math::narrow<T>(-x).bits == (bits | 0x8000);
}

/// From a double, a detour through float would round the neighbours of a midpoint to it.
template <class T, class From>
void check_rounding() {
  using F = Format<T>;
  using Limits = std::numeric_limits<From>;
  for (unsigned bits = 0; bits < F::infinity; ++bits) {
    const auto middle = static_cast<From>((F::value(bits) + F::value(bits + 1)) / 2);
    const bool right = rounds_to<T>(static_cast<From>(F::value(bits)), bits) &&
                       rounds_to<T>(std::nextafter(middle, From{0}), bits) &&
                       rounds_to<T>(middle, bits + bits % 2) &&
                       rounds_to<T>(std::nextafter(middle, Limits::infinity()), bits + 1);
    REQUIRE_MESSAGE(right, "bits ", bits);
  }
  CHECK(rounds_to<T>(Limits::denorm_min(), 0));
  CHECK(rounds_to<T>(Limits::max(), F::infinity));
  CHECK(rounds_to<T>(Limits::infinity(), F::infinity));
}

TEST_CASE_TEMPLATE("narrow rounds once, to nearest even", T, Float16, BFloat16) {
  check_rounding<T, float>();
  check_rounding<T, double>();
}

template <class From>
void check_canonical(From nan) {
  CHECK(math::narrow<Float16>(nan).bits == 0x7E00);
  CHECK(math::narrow<BFloat16>(nan).bits == 0x7FC0);
  CHECK(math::bit_cast<std::uint32_t>(math::narrow<float>(nan)) == 0x7FC00000);
  CHECK(math::bit_cast<std::uint64_t>(math::narrow<double>(nan)) == 0x7FF8000000000000);
}

TEST_CASE("narrow stores every NaN in its canonical form") {
  for (const std::uint32_t bits : {0x7F800001U, 0xFFC00000U, 0x7FFFFFFFU, 0xFFFFFFFFU}) {
    check_canonical(math::bit_cast<float>(bits));
  }
  for (const std::uint64_t bits : {0x7FF0000000000001ULL, 0xFFF8000000000000ULL, ~0ULL}) {
    check_canonical(math::bit_cast<double>(bits));
  }
}

}  // namespace
}  // namespace ulpzero
