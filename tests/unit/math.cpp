// exp and log against MPFR.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <cmath>
#include <limits>

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

TEST_CASE_TEMPLATE("exp is within 1 ULP", T, float, double) {
  using Limits = std::numeric_limits<T>;
  Samples<T> samples(50000);
  const double lowest = std::log(Limits::denorm_min()) - 2;
  samples.add_between(lowest, -lowest);
  samples.add_between(lowest, std::log(Limits::min()));
  samples.add_between(-1, 1);
  // Where the argument reduction changes its multiple of log 2, or cancels most.
  for (int k = -2200; k <= 2200; ++k) samples.add_near(static_cast<T>(k * std::log(2.0L) / 2));
  for (int k = 1; k < 60; ++k) samples.add_near(std::ldexp(T{-1}, -k));
  samples.check_within(1, OURS(exp), mpfr_exp);
  CHECK(math::exp(T{0}) == 1);
  CHECK(math::exp(-T{0}) == 1);
}

TEST_CASE_TEMPLATE("exp_nonpositive has the bits of exp", T, float, double) {
  const double lowest = std::log(std::numeric_limits<T>::denorm_min()) - 2;
  for (int i = 0; i < 200000; ++i) {
    const auto near = static_cast<T>(lowest * 0x1p-64 * static_cast<double>(split_mix(3, i)));
    const T any = -std::abs(decode<T>(dtype_of<T>, split_mix(4, i)));
    REQUIRE(math::exp_nonpositive(near) == math::exp(near));
    if (!std::isnan(any)) REQUIRE(math::exp_nonpositive(any) == math::exp(any));
  }
  CHECK(std::isnan(math::exp_nonpositive(std::numeric_limits<T>::quiet_NaN())));
}

TEST_CASE_TEMPLATE("log is within 1 ULP", T, float, double) {
  using Limits = std::numeric_limits<T>;
  Samples<T> samples(50000);
  samples.add_between(0.5, 2);
  samples.add_between(0.999, 1.001);
  samples.add_between(0, Limits::min());
  for (int k = Limits::min_exponent - Limits::digits; k < Limits::max_exponent; ++k) {
    for (const T mantissa : {T{1}, std::sqrt(T{2}), T{4} / 3})
      samples.add_near(std::ldexp(mantissa, k));
  }
  samples.check_within(1, OURS(log), mpfr_log);
}

}  // namespace
}  // namespace ulpzero::conformance
