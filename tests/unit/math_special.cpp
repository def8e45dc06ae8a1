// The error function, its relatives and the gamma function against MPFR.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <ulpzero/core/math/erf.hpp>
#include <ulpzero/core/math/gamma.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

// MPFR takes up to a millisecond over one of these functions.
constexpr int count = 1000;
constexpr mpfr_rnd_t nearest = MPFR_RNDN;

/// y = exp(-x^2) / sqrt(pi).
void exact_bell(mpfr_ptr y, mpfr_srcptr x) {
  MPFR_DECL_INIT(root, exact_precision);
  mpfr_const_pi(root, nearest);
  mpfr_sqrt(root, root, nearest);
  mpfr_sqr(y, x, nearest);
  mpfr_neg(y, y, nearest);
  mpfr_exp(y, y, nearest);
  mpfr_div(y, y, root, nearest);
}

/// Sets phi = Phi(x) and u = -x / sqrt(2), and returns x, held above -50. There gelu and its slope
/// are far below any double; at -inf their formulas would give NaN.
double exact_phi(mpfr_ptr phi, mpfr_ptr u, mpfr_srcptr x) {
  const double held = std::max(mpfr_get_d(x, nearest), -50.0);
  mpfr_sqrt_ui(u, 2, nearest);
  mpfr_d_div(u, -held, u, nearest);
  mpfr_erfc(phi, u, nearest);
  mpfr_div_2ui(phi, phi, 1, nearest);
  return held;
}

void exact_gelu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  MPFR_DECL_INIT(u, exact_precision);
  const double held = exact_phi(y, u, x);
  mpfr_mul_d(y, y, held, mode);
}

void exact_gelu_slope(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  MPFR_DECL_INIT(u, exact_precision);
  MPFR_DECL_INIT(term, exact_precision);
  exact_phi(y, u, x);
  if (mpfr_inf_p(u)) return;
  exact_bell(term, u);
  mpfr_mul(term, term, u, mode);
  mpfr_sub(y, y, term, mode);
}

/// Newton's method from our own result: each step doubles the digits, so a wrong start shows.
void exact_erfinv(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  const double goal = mpfr_get_d(x, mode);
  if (goal == 0 || !(std::abs(goal) < 1)) {
    mpfr_atanh(y, x, mode);  // It has the same special values.
    return;
  }
  MPFR_DECL_INIT(step, exact_precision);
  MPFR_DECL_INIT(bell, exact_precision);
  mpfr_set_d(y, math::erfinv(goal), mode);
  REQUIRE(mpfr_number_p(y));
  for (int i = 0; i < 2; ++i) {
    mpfr_erf(step, y, mode);
    mpfr_sub(step, step, x, mode);
    exact_bell(bell, y);
    mpfr_div(step, step, bell, mode);
    mpfr_div_2ui(step, step, 1, mode);
    mpfr_sub(y, y, step, mode);
  }
}

TEST_CASE_TEMPLATE("erf is within 2 ULP", T, float, double) {
  Samples<T> samples(count);
  samples.add_between(-6.5, 6.5);
  samples.add_between(0.4, 1.4);
  samples.check_within(2, OURS(erf), mpfr_erf);
  CHECK(math::erf(std::numeric_limits<T>::infinity()) == 1);
  CHECK(math::erf(-std::numeric_limits<T>::infinity()) == -1);
}

TEST_CASE_TEMPLATE("erfc is within 4 ULP", T, float, double) {
  const double last = sizeof(T) == 4 ? 10.1 : 27.3;
  Samples<T> samples(count);
  samples.add_between(-7, last + 2);
  samples.add_between(last - 1, last);  // The subnormal results.
  samples.add_binades(-12, 1);
  samples.check_within(4, OURS(erfc), mpfr_erfc);
  CHECK(math::erfc(T{0}) == 1);
  CHECK(math::erfc(-std::numeric_limits<T>::infinity()) == 2);
}

TEST_CASE_TEMPLATE("erfinv is within 3 ULP", T, float, double) {
  Samples<T> samples(count);
  samples.add_between(-1, 1);
  samples.add_between(0.998, 1);  // Both sides of the change of polynomial.
  for (int k = 4; k < 16 * std::numeric_limits<T>::digits; ++k) {
    samples.add(1 - std::exp2(-k / 16.0));
  }
  samples.check_within(3, OURS(erfinv), exact_erfinv);
}

TEST_CASE_TEMPLATE("gelu and its slope are within 5 ULP", T, float, double) {
  const double last = sizeof(T) == 4 ? -14.7 : -38.8;
  Samples<T> samples(count);
  samples.add_between(last - 2, 10);
  samples.add_between(last, last + 1.6);  // The subnormal results.
  samples.add_binades(-12, 2);
  samples.add_near(-0.7517915246935645);  // The slope's zero.
  samples.check_within(5, OURS(gelu), exact_gelu);
  samples.check_within(5, OURS(gelu_slope), exact_gelu_slope);
  CHECK(identical(math::gelu(-std::numeric_limits<T>::infinity()), -T{0}));
  CHECK(math::gelu_slope(std::numeric_limits<T>::infinity()) == 1);
  CHECK(math::gelu_slope(T{0}) == T{0.5});
}

TEST_CASE_TEMPLATE("tgamma is within 5 ULP", T, float, double) {
  const int last = sizeof(T) == 4 ? 48 : 192;
  Samples<T> samples(count);
  samples.add_between(-last, last);
  samples.add_between(-25, 25);
  samples.add_binades(-12, 2);
  for (int k = -2 * last; k <= 2 * last; ++k) samples.add_near(k / 2.0);
  // Where the result overflows.
  samples.add_near(sizeof(T) == 4 ? 35.040096 : 171.6243769563027);
  samples.add_near(1 / std::numeric_limits<T>::max());
  samples.check_within(5, OURS(tgamma), mpfr_gamma);
}

TEST_CASE_TEMPLATE("tgamma gives each factorial that the type holds", T, float, double) {
  T factorial = 1;
  for (int n = 1; n <= (sizeof(T) == 4 ? 14 : 23); factorial *= static_cast<T>(n++)) {
    CHECK(math::tgamma(static_cast<T>(n)) == factorial);
  }
}

}  // namespace
}  // namespace ulpzero::conformance
