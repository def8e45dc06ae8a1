// The trigonometric functions and their inverses against MPFR.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <cmath>
#include <limits>
#include <numbers>

#include <ulpzero/core/math/inverse_trigonometric.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

/// Adds the numbers m 2^exponent that come closest to multiples of pi/2. Their m are the
/// denominators in the continued fraction of 2^exponent / (pi/2).
template <class T>
void add_hardest_angles(Samples<T>& samples, int exponent) {
  MPFR_DECL_INIT(rest, 1400);
  MPFR_DECL_INIT(fraction, 256);
  mpfr_const_pi(rest, MPFR_RNDN);
  mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
  mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
  mpfr_frac(fraction, rest, MPFR_RNDN);
  double earlier = 0;
  double m = 1;
  while (true) {
    mpfr_ui_div(fraction, 1, fraction, MPFR_RNDN);
    const double next = std::floor(mpfr_get_d(fraction, MPFR_RNDZ)) * m + earlier;
    if (next >= std::ldexp(1, std::numeric_limits<T>::digits)) break;
    mpfr_frac(fraction, fraction, MPFR_RNDN);
    earlier = m;
    m = next;
  }
  samples.add(std::ldexp(m, exponent));
  samples.add(-std::ldexp(earlier, exponent));
}

template <class T>
Samples<T> angles() {
  using Limits = std::numeric_limits<T>;
  Samples<T> samples;
  samples.add_between(-8, 8);
  samples.add_binades(-30, 40);
  // Where the quadrant changes, or the reduction cancels.
  for (int k = 1; k <= 400; ++k) samples.add_near(k * std::numbers::pi / 4);
  for (int e = 1 - Limits::digits; e <= Limits::max_exponent - Limits::digits; ++e) {
    add_hardest_angles(samples, e);
  }
  for (int e = 10; e < 40; ++e) samples.add_near(std::ldexp(1, e));
  return samples;
}

TEST_CASE_TEMPLATE("sin and cos are within 1 ULP, and tan within 2", T, float, double) {
  const Samples<T> samples = angles<T>();
  samples.check_within(1, OURS(sin), mpfr_sin);
  samples.check_within(1, OURS(cos), mpfr_cos);
  samples.check_within(2, OURS(tan), mpfr_tan);
  CHECK(math::cos(T{0}) == 1);
  CHECK(math::cos(-T{0}) == 1);
}

TEST_CASE_TEMPLATE("sin_cos_of_turns is within 2 ULP", T, float, double) {
  using Limits = std::numeric_limits<T>;
  auto samples = Samples<T>::none(10000);
  samples.add_between(-0.5, 0.5);
  samples.add_binades(Limits::min_exponent - Limits::digits, -1);
  for (int k = -3; k <= 3; ++k) samples.add_near(k / 8.0);
  for (const double t : {-0.5, -0.0, 0.5}) samples.add(t);
  samples.check_within(
      2, [](const auto& t) { return math::sin_cos_of_turns(t).sine; },
      [](mpfr_ptr y, mpfr_srcptr t, mpfr_rnd_t mode) { mpfr_sinu(y, t, 1, mode); });
  samples.check_within(
      2, [](const auto& t) { return math::sin_cos_of_turns(t).cosine; },
      [](mpfr_ptr y, mpfr_srcptr t, mpfr_rnd_t mode) { mpfr_cosu(y, t, 1, mode); });
}

TEST_CASE_TEMPLATE("asin and acos are within 2 ULP", T, float, double) {
  Samples<T> samples;
  samples.add_between(-1, 1);
  samples.add_between(0.5, 0.6);
  for (int k = 1; k < 54; ++k) {
    samples.add_near(1 - std::ldexp(1, -k));
    samples.add_near(std::ldexp(1, -k) - 1);
  }
  samples.check_within(2, OURS(asin), mpfr_asin);
  samples.check_within(2, OURS(acos), mpfr_acos);
}

TEST_CASE_TEMPLATE("atan is within 2 ULP", T, float, double) {
  Samples<T> samples;
  samples.add_between(-2, 2);
  samples.add_binades(-30, 60);
  samples.check_within(2, OURS(atan), mpfr_atan);
}

TEST_CASE_TEMPLATE("atan2 is within 2 ULP", T, float, double) {
  using Limits = std::numeric_limits<T>;
  Samples<T, 2> samples;
  samples.add_between(-1, 1);
  samples.add_between(0.9, 1);
  samples.add_binades(-15, 15);
  samples.add_binades(Limits::min_exponent - Limits::digits, Limits::min_exponent + 2);
  samples.add_binades(Limits::max_exponent - 4, Limits::max_exponent);
  samples.check_within(2, OURS(atan2), mpfr_atan2);
}

TEST_CASE_TEMPLATE("the inverse functions round their special angles correctly", T, float, double) {
  constexpr T pi = std::numbers::pi_v<T>;
  constexpr T infinity = std::numeric_limits<T>::infinity();
  constexpr auto three_quarters = static_cast<T>(0x1.2d97c7f3321d2p1);
  CHECK(math::acos(T{-1}) == pi);
  for (const T sign : {T{1}, T{-1}}) {
    CHECK(math::asin(sign) == sign * pi / 2);
    CHECK(math::acos(sign * 0) == pi / 2);
    CHECK(math::atan(sign) == sign * pi / 4);
    CHECK(math::atan(sign * infinity) == sign * pi / 2);
    CHECK(math::atan2(sign * 0, -T{0}) == sign * pi);
    CHECK(math::atan2(sign * 0, T{-3}) == sign * pi);
    CHECK(math::atan2(sign * 3, -infinity) == sign * pi);
    CHECK(math::atan2(sign * 3, T{0}) == sign * pi / 2);
    CHECK(math::atan2(sign * 3, -T{0}) == sign * pi / 2);
    CHECK(math::atan2(sign * infinity, T{-3}) == sign * pi / 2);
    CHECK(math::atan2(sign * infinity, infinity) == sign * pi / 4);
    CHECK(math::atan2(sign * infinity, -infinity) == sign * three_quarters);
  }
}

}  // namespace
}  // namespace ulpzero::conformance
