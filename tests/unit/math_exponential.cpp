// The relatives of exp, log and sqrt against MPFR, whose special values are those of C's Annex F.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <cmath>
#include <limits>

#include <ulpzero/core/math/expm1.hpp>
#include <ulpzero/core/math/extended.hpp>
#include <ulpzero/core/math/hyperbolic.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/core/math/roots.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

constexpr int count = 2000;

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
constexpr int lowest_exponent = Limits<T>::min_exponent - Limits<T>::digits;

template <class T>
double log_of_max() {
  return std::log(double{Limits<T>::max()});
}

/// Both signs of the ordinary sizes, and of each power of two at which a formula could change.
template <class T>
Samples<T> ordinary() {
  Samples<T> samples(count);
  samples.add_between(-1, 1);
  samples.add_binades(-30, 6);
  for (int k = -61; k <= 61; ++k) {
    for (const T sign : {T{1}, T{-1}}) samples.add_near(std::ldexp(sign, k));
  }
  return samples;
}

template <class T>
Samples<T> for_exponentials() {
  Samples<T> samples = ordinary<T>();
  const double top = log_of_max<T>();
  samples.add_between(-top - 2, top + 2);
  for (const double edge : {top, top + std::log(2.0), -top - std::log(2.0)}) samples.add_near(edge);
  // Where the reduction of x or 2 x changes its multiple of log 2, or cancels most.
  for (int k = -120; k <= 120; ++k) samples.add_near(k * std::log(2.0L) / 4);
  return samples;
}

template <class T>
Samples<T> for_logarithms() {
  Samples<T> samples = ordinary<T>();
  samples.add_between(0.5, 2);
  samples.add_between(1, 1.001);
  samples.add_between(0, Limits<T>::min());
  for (int k = -30; k <= 30; ++k) {
    for (const int shift : {0, 1}) samples.add_near(std::ldexp(std::sqrt(2.0), k) - shift);
  }
  return samples;
}

TEST_CASE_TEMPLATE("expm1, sinh, cosh and tanh are within 2 ULP", T, float, double) {
  const Samples<T> samples = for_exponentials<T>();
  samples.check_within(2, OURS(expm1), mpfr_expm1);
  samples.check_within(2, OURS(sinh), mpfr_sinh);
  samples.check_within(2, OURS(cosh), mpfr_cosh);
  samples.check_within(2, OURS(tanh), mpfr_tanh);
  // Their inverses are defined at every result.
  for (const T y : samples.results(OURS(cosh))) REQUIRE_FALSE(y < 1);
  for (const T y : samples.results(OURS(tanh))) REQUIRE_FALSE(std::abs(y) > 1);
  for (const T y : samples.results(OURS(expm1))) REQUIRE_FALSE(y < -1);
}

TEST_CASE_TEMPLATE("logarithms and inverse hyperbolics keep their bounds", T, float, double) {
  const Samples<T> samples = for_logarithms<T>();
  samples.check_within(2, OURS(log1p), mpfr_log1p);
  samples.check_within(1.5, OURS(log2), mpfr_log2);
  samples.check_within(1.5, OURS(log10), mpfr_log10);
  samples.check_within(2, OURS(asinh), mpfr_asinh);
  samples.check_within(2, OURS(acosh), mpfr_acosh);
  samples.check_within(2, OURS(atanh), mpfr_atanh);
}

TEST_CASE_TEMPLATE("twofold_log has 9 bits to spare", T, float, double) {
  const Samples<T> samples = for_logarithms<T>();
  MPFR_DECL_INIT(exact, exact_precision);
  for (const auto& point : samples.points()) {
    const auto x = point[0];
    if (!(x > 0) || std::isinf(x)) continue;
    const math::Twofold<T> found = math::twofold_log(x);
    mpfr_set_d(exact, x, MPFR_RNDN);
    mpfr_log(exact, exact, MPFR_RNDN);
    mpfr_sub_d(exact, exact, found.high, MPFR_RNDN);
    const double error = std::abs(mpfr_get_d(exact, MPFR_RNDN) - found.low);
    REQUIRE_MESSAGE(error <= std::ldexp(std::abs(found.high), -Limits<T>::digits - 9), x);
  }
}

TEST_CASE_TEMPLATE("roots keep their bounds", T, float, double) {
  const Samples<T> samples = for_logarithms<T>();
  samples.check_within(0.6, OURS(cbrt), mpfr_cbrt);
  samples.check_within(1.5, OURS(rsqrt), [](mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_sqrt(y, x, mode);  // mpfr_rec_sqrt(-0) is not IEEE 754's -inf.
    mpfr_ui_div(y, 1, y, mode);
  });

  Samples<T, 2> pairs(count);
  pairs.add_binades(-15, 15);
  pairs.add_binades(lowest_exponent<T>, Limits<T>::min_exponent + 2);
  pairs.add_between(0, Limits<T>::max());
  pairs.check_within(1.5, OURS(hypot), mpfr_hypot);
  for (const auto& [x, y] : pairs.points()) {
    REQUIRE(identical(math::hypot(x, y), math::hypot(-y, x)));
    REQUIRE(identical(math::hypot(x, T{0}), std::abs(x)));
  }
}

TEST_CASE_TEMPLATE("pow is within 1.5 ULP", T, float, double) {
  Samples<T, 2> samples(count);
  samples.add_binades(-4, 5);
  // Exponents that take the result to the ends of the range magnify the logarithm's error most.
  Samples<T> bases = Samples<T>::none(count);
  bases.add_between(0.5, 2);
  bases.add_between(1.38, 1.45);
  bases.add_between(0.9999, 1.0001);
  bases.add_binades(lowest_exponent<T>, Limits<T>::max_exponent);
  int n = 0;
  for (const auto& [x] : bases.points()) {
    const double y = log_of_max<T>() * (n++ % 240 - 130) / 107.5 / std::log(std::abs(x));
    samples.add(std::abs(x), y);
    if (n % 4 == 0) samples.add(-std::abs(x), std::round(y));
  }
  // Where the odd integers end.
  for (const T x : {T{-1}, -T{0}, -Limits<T>::infinity(), std::nextafter(T{-1}, T{0})}) {
    for (int k = -1; k <= 1; ++k) samples.add_near(x, std::ldexp(1, Limits<T>::digits + k));
  }
  samples.check_within(1.5, OURS(pow), mpfr_pow);
  for (const auto& [x, y] : samples.points()) REQUIRE(identical(math::pow(x, T{1}), x));
}

TEST_CASE_TEMPLATE("logaddexp is within 3 ULP of its result or its logarithm", T, float, double) {
  const auto exact = [](mpfr_ptr sum, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(larger, exact_precision);
    mpfr_max(larger, x, y, mode);
    mpfr_set_zero(sum, 1);
    if (!mpfr_equal_p(x, y)) mpfr_sub(sum, x, y, mode);
    mpfr_setsign(sum, sum, 1, mode);
    mpfr_exp(sum, sum, mode);
    mpfr_log1p(sum, sum, mode);
    mpfr_add(sum, sum, larger, mode);
  };
  Samples<T, 2> samples(count);
  samples.add_between(-2, 2);
  samples.add_binades(-40, 8);
  samples.add_between({0, 0}, {-1.2 * log_of_max<T>(), 0});
  const auto results = samples.results(OURS(logaddexp));
  auto result = results.begin();
  for (const Point<T, 2>& point : samples.points()) {
    const T found = *result++;
    const double term = std::log1p(std::exp(-std::abs(double{point[0]} - point[1])));
    const bool cancels = std::isnormal(found) && term > std::abs(found);
    const int lost_bits = cancels ? std::ilogb(term) - std::ilogb(found) : 0;
    REQUIRE_MESSAGE(ulps(exact, point, found) <= std::ldexp(3, lost_bits), in_hex(point));
  }
}

TEST_CASE_TEMPLATE("powers and roots that can be held are exact", T, float, double) {
  for (int k = lowest_exponent<T>; k < Limits<T>::max_exponent; ++k) {
    const T power = std::ldexp(T{1}, k);
    REQUIRE(math::log2(power) == k);
    REQUIRE(math::pow(T{2}, T(k)) == power);
    if (k % 2 == 0) REQUIRE(math::rsqrt(power) == std::ldexp(T{1}, -k / 2));
    if (k % 3 == 0) REQUIRE(math::cbrt(-power) == -std::ldexp(T{1}, k / 3));
    if (k + 3 < Limits<T>::max_exponent) REQUIRE(math::hypot(3 * power, 4 * power) == 5 * power);
  }
  T power_of_ten = 1;
  for (int k = 0; k <= (sizeof(T) == 4 ? 10 : 22); ++k, power_of_ten *= 10) {
    REQUIRE(math::log10(power_of_ten) == k);
    REQUIRE(math::pow(T{10}, T(k)) == power_of_ten);
  }
  for (int n = 2; n < 4096; ++n) {
    const auto x = static_cast<T>(n);
    REQUIRE(math::pow(x * x, T{0.5}) == x);
    if (n <= 256) REQUIRE(math::cbrt(x * x * x) == x);
    T power = 1;
    for (int k = 0; std::abs(power) < 2 / Limits<T>::epsilon(); ++k, power *= -x) {
      REQUIRE(math::pow(-x, T(k)) == power);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
