// remainder and floor_divide against their definitions, on the C library's exact fmod.
#include <doctest/doctest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <ulpzero/core/math/remainder.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

template <class T>
bool wraps(T rest, T y) {
  return rest != 0 && (rest < 0) != (y < 0);
}

template <class T>
T plain_remainder(T x, T y) {
  const T rest = std::fmod(x, y);
  return std::copysign(wraps(rest, y) ? rest + y : rest, y);
}

template <class T>
T plain_floor_divide(T x, T y) {
  if (y == 0) return x / y;
  const T rest = std::fmod(x, y);
  const T quotient = (x - rest) / y - (wraps(rest, y) ? T{1} : T{0});
  return std::copysign(std::floor(quotient) + (quotient - std::floor(quotient) > 0.5 ? 1 : 0),
                       x / y);
}

template <class T, class Ours>
void check_equal(const Ours& ours, T (*plain)(T, T)) {
  using Limits = std::numeric_limits<T>;
  Samples<T, 2> samples(4000);
  samples.add_between(-4, 4);
  samples.add_binades(-Limits::digits, 4);
  samples.add_binades(Limits::min_exponent - Limits::digits, Limits::min_exponent + 30);
  samples.add_binades(Limits::max_exponent - 30, Limits::max_exponent);
  // Near whole quotients of every length, where a rounded quotient misleads.
  for (int i = 0; i < 2000; ++i) {
    const auto y = static_cast<T>(0x1p-62 * static_cast<double>(std::int64_t(split_mix(5, i))));
    samples.add_near(static_cast<double>(std::int64_t(split_mix(6, i)) >> i % 64) * y, y);
  }
  const std::vector<T> found = samples.results(ours);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Point<T, 2> point = samples.points()[i];
    if (!identical(found[i], plain(point[0], point[1]))) FAIL("differs at", in_hex(point));
  }
}

TEST_CASE_TEMPLATE("remainder is fmod moved to the divisor's sign", T, float, double) {
  check_equal<T>(OURS(remainder), plain_remainder);
}

TEST_CASE_TEMPLATE("floor_divide follows NumPy's formula", T, float, double) {
  check_equal<T>(OURS(floor_divide), plain_floor_divide);
}

TEST_CASE_TEMPLATE("remainder and floor_divide have NumPy's special cases", T, float, double) {
  constexpr T inf = std::numeric_limits<T>::infinity();
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  const struct {
    T x, y, quotient, rest;
  } cases[] = {{7, 2, 3, 1},         {-7, 2, -4, 1},       {7, -2, -4, -1},    {-7, -2, 3, -1},
               {-6, 2, -3, 0},       {6, -2, -3, -0.0},    {-0.0, 2, -0.0, 0}, {0, -2, -0.0, -0.0},
               {1, 0, inf, nan},     {1, -0.0, -inf, nan}, {0, 0, nan, nan},   {inf, 2, nan, nan},
               {inf, inf, nan, nan}, {3, inf, 0, 3},       {-3, inf, -1, inf}, {3, -inf, -1, -inf},
               {-3, -inf, 0, -3},    {0, -inf, -0.0, -0.0}};
  for (const auto& c : cases) {
    INFO(c.x, " / ", c.y);
    CHECK(identical(math::floor_divide(c.x, c.y), c.quotient));
    CHECK(identical(math::remainder(c.x, c.y), c.rest));
  }
  CHECK(math::floor_divide(T{1}, static_cast<T>(0.1)) == 9);  // 1 / 0.1 rounds to 10.
}

}  // namespace
}  // namespace ulpzero::conformance
