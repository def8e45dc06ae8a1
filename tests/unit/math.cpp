// exp and log against MPFR.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/generate.hpp>

namespace ulpzero::conformance {
namespace {

using Exact = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

/// The distance of `result` from exact(x), in units of the last place of exact(x).
template <class T>
double ulps(Exact exact, T x, T result) {
  using Limits = std::numeric_limits<T>;
  MPFR_DECL_INIT(y, 128);
  mpfr_set_d(y, x, MPFR_RNDN);
  exact(y, y, MPFR_RNDN);
  const T nearest =
      sizeof(T) == 4 ? mpfr_get_flt(y, MPFR_RNDN) : static_cast<T>(mpfr_get_d(y, MPFR_RNDN));
  if (std::isnan(nearest)) return std::isnan(result) ? 0 : HUGE_VAL;
  if (std::isinf(nearest) || mpfr_zero_p(y) || !std::isfinite(result)) {
    return result == nearest && std::signbit(result) == std::signbit(nearest) ? 0 : HUGE_VAL;
  }
  const long last_place = std::max<long>(mpfr_get_exp(y), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(y, y, result, MPFR_RNDN);
  mpfr_mul_2si(y, y, -last_place, MPFR_RNDN);
  return std::abs(mpfr_get_d(y, MPFR_RNDN));
}

template <class T>
class Samples {
 public:
  using Limits = std::numeric_limits<T>;

  /// Special values, and bit patterns spread over the whole type.
  Samples() {
    for (const T x :
         {T{0}, T{1}, Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
      add_near(x);
      add_near(-x);
    }
    for (int i = 0; i < count; ++i) values_.push_back(decode<T>(dtype_of<T>, split_mix(1, i)));
  }

  void add_near(T x) {
    values_.push_back(x);
    for (const T end : {-Limits::infinity(), Limits::infinity()}) {
      T y = x;
      for (int step = 0; step < 4; ++step) values_.push_back(y = std::nextafter(y, end));
    }
  }

  void add_between(double low, double high) {
    for (int i = 0; i < count; ++i) {
      const double fraction = static_cast<double>(split_mix(2, i)) * 0x1p-64;
      values_.push_back(static_cast<T>(low + (high - low) * fraction));
    }
  }

  void check_within_one_ulp(T (*ours)(T), Exact exact) const {
    double worst = 0;
    T where = 0;
    for (const T x : values_) {
      if (const double error = ulps(exact, x, ours(x)); error > worst) {
        worst = error;
        where = x;
      }
    }
    CHECK_MESSAGE(worst <= 1, "at ", spell(where));
    CHECK(worst > 0.4);  // Or the samples missed the function's range.
  }

 private:
  static constexpr int count = 50000;
  std::vector<T> values_;
};

TEST_CASE_TEMPLATE("exp is within 1 ULP", T, float, double) {
  using Limits = std::numeric_limits<T>;
  Samples<T> samples;
  const double lowest = std::log(Limits::denorm_min()) - 2;
  samples.add_between(lowest, -lowest);
  samples.add_between(lowest, std::log(Limits::min()));
  samples.add_between(-1, 1);
  // Where the argument reduction changes its multiple of log 2, or cancels most.
  for (int k = -2200; k <= 2200; ++k) samples.add_near(static_cast<T>(k * std::log(2.0L) / 2));
  for (int k = 1; k < 60; ++k) samples.add_near(std::ldexp(T{-1}, -k));
  samples.check_within_one_ulp([](T x) { return math::exp(x); }, mpfr_exp);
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
  Samples<T> samples;
  samples.add_between(0.5, 2);
  samples.add_between(0.999, 1.001);
  samples.add_between(0, Limits::min());
  for (int k = Limits::min_exponent - Limits::digits; k < Limits::max_exponent; ++k) {
    for (const T mantissa : {T{1}, std::sqrt(T{2}), T{4} / 3})
      samples.add_near(std::ldexp(mantissa, k));
  }
  samples.check_within_one_ulp([](T x) { return math::log(x); }, mpfr_log);
}

}  // namespace
}  // namespace ulpzero::conformance
