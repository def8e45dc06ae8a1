// sigmoid, silu, gelu_tanh and their slopes against MPFR.
#include <doctest/doctest.h>
#include <mpfr.h>

#include <cmath>
#include <limits>

#include <ulpzero/core/math/logistic.hpp>
#include <ulpzero/tests/unit/accuracy.hpp>

namespace ulpzero::conformance {
namespace {

constexpr int count = 2000;

int exact_sigmoid(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_neg(y, x, mode);
  mpfr_exp(y, y, mode);
  mpfr_add_ui(y, y, 1, mode);
  return mpfr_ui_div(y, 1, y, mode);
}

/// x sigmoid(u), for u = x or the u of gelu_tanh.
template <bool gelu>
int exact_gated(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (mpfr_inf_p(x) && mpfr_sgn(x) < 0) return mpfr_set_d(y, -0.0, mode);
  mpfr_set(y, x, mode);
  if (gelu) {
    MPFR_DECL_INIT(factor, 2 * exact_precision);
    mpfr_pow_ui(y, x, 3, mode);
    mpfr_mul_ui(y, y, 44715, mode);
    mpfr_div_ui(y, y, 1000000, mode);
    mpfr_add(y, y, x, mode);
    mpfr_const_pi(factor, mode);
    mpfr_ui_div(factor, 8, factor, mode);
    mpfr_sqrt(factor, factor, mode);
    mpfr_mul(y, y, factor, mode);
  }
  exact_sigmoid(y, y, mode);
  return mpfr_mul(y, y, x, mode);
}

/// By a central difference, so that it shares no formula with ours.
template <bool gelu>
int exact_slope(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (!mpfr_nan_p(x) && mpfr_cmpabs_ui(x, 1000) > 0) {
    return mpfr_set_d(y, mpfr_sgn(x) < 0 ? -0.0 : 1.0, mode);
  }
  MPFR_DECL_INIT(moved, 2 * exact_precision);
  MPFR_DECL_INIT(above, 2 * exact_precision);
  MPFR_DECL_INIT(below, 2 * exact_precision);
  mpfr_add_d(moved, x, 0x1p-60, mode);
  exact_gated<gelu>(above, moved, mode);
  mpfr_sub_d(moved, x, 0x1p-60, mode);
  exact_gated<gelu>(below, moved, mode);
  mpfr_sub(y, above, below, mode);
  return mpfr_mul_d(y, y, 0x1p59, mode);
}

/// `zero_by` is where the function has underflowed.
template <class T>
Samples<T> for_gates(double zero_by) {
  Samples<T> samples(count);
  samples.add_binades(-30, 5);
  samples.add_between(-5, 1);
  samples.add_between(-zero_by, zero_by);
  samples.add_between(-zero_by, -0.75 * zero_by);
  return samples;
}

template <class T, class Ours, class Exact>
void check_slope(const Samples<T>& samples, const Ours& ours, const Exact& exact) {
  Samples<T> away_from_zero = Samples<T>::none(0);
  MPFR_DECL_INIT(y, exact_precision);
  for (const auto& point : samples.points()) {
    const auto x = point[0];
    if (x >= -2 && x <= -0.5) {
      mpfr_set_d(y, x, MPFR_RNDN);
      exact(y, y, MPFR_RNDN);
      mpfr_sub_d(y, y, ours(x), MPFR_RNDN);
      REQUIRE_MESSAGE(std::abs(mpfr_get_d(y, MPFR_RNDN)) < std::numeric_limits<T>::epsilon(), x);
    } else {
      away_from_zero.add(x);
    }
  }
  away_from_zero.check_within(8, ours, exact);
}

TEST_CASE_TEMPLATE("sigmoid, silu and its slope keep their bounds", T, float, double) {
  const Samples<T> samples = for_gates<T>(sizeof(T) == 4 ? 112 : 760);
  samples.check_within(3, OURS(sigmoid), exact_sigmoid);
  samples.check_within(4, OURS(silu), exact_gated<false>);
  check_slope(samples, OURS(silu_slope), exact_slope<false>);
  CHECK(math::sigmoid(T{0}) == 0.5);
  CHECK(math::silu_slope(T{0}) == 0.5);
}

TEST_CASE_TEMPLATE("gelu_tanh and its slope keep their bounds", T, float, double) {
  const Samples<T> samples = for_gates<T>(sizeof(T) == 4 ? 12 : 23);
  samples.check_within(4, OURS(gelu_tanh), exact_gated<true>);
  check_slope(samples, OURS(gelu_tanh_slope), exact_slope<true>);
  CHECK(math::gelu_tanh_slope(T{0}) == 0.5);
}

}  // namespace
}  // namespace ulpzero::conformance
