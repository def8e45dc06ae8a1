// ops/elementwise/functions.hpp: the scalar templates give the bits, and the C library the bounds.
#include <ulpzero/ops/elementwise/functions.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include <ulpzero/core/math/erf.hpp>
#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/expm1.hpp>
#include <ulpzero/core/math/gamma.hpp>
#include <ulpzero/core/math/hyperbolic.hpp>
#include <ulpzero/core/math/inverse_trigonometric.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/core/math/roots.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/ops/elementwise/arithmetic.hpp>
#include <ulpzero/tests/conformance/elementwise/formulas.hpp>
#include <ulpzero/tests/conformance/elementwise/operator.hpp>

namespace ulpzero::conformance {
namespace {

/// Stands in for the C library outside a function's domain, where it is slow to say the same.
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// One Newton step on the C library's erf, which squares the error of our own result.
template <class Precise>
Precise precise_erfinv(Precise x) {
  const Precise a = std::abs(x);
  if (!(a < 1)) return a == 1 ? x * HUGE_VAL : nan;
  const Precise y = math::erfinv(static_cast<Narrower<Precise>>(a));
  const Precise excess = a < 0.5 ? std::erf(y) - a : (1 - a) - std::erfc(y);
  return std::copysign(y - excess * std::exp(y * y) / (2 * std::numbers::inv_sqrtpi_v<Precise>), x);
}

template <class Precise>
Precise precise_tgamma(Precise x) {
  if (x < 0) return x == std::floor(x) ? nan : std::tgamma(x);
  return std::tgamma(tamed(x, 0.25));
}

template <class Precise>
Precise precise_pow(Precise x, Precise y) {
  // glibc's long double pow(-inf, -2^63) is infinite on x86. In double it is right, and exact.
  return std::isinf(x) ? std::pow(static_cast<double>(x), static_cast<double>(y)) : std::pow(x, y);
}

/// What logaddexp adds to the larger argument.
template <class Precise>
Precise softening(Precise x, Precise y) {
  return std::log1p(x == y ? 1 : std::exp(-std::abs(x - y)));
}

Bits integer_power(std::int64_t x, std::int64_t y) {
  if (y < 0 && x != 1 && x != -1) return 0;
  Bits power = 1;
  for (int bit = 63; bit >= 0; --bit) power *= power * ((y >> bit & 1) != 0 ? Bits(x) : 1);
  return power;
}

}  // namespace

// The operator, the template of the same name, and a precise expression in its arguments.
#define UNARY(name, ulps, precise)                  \
  all.emplace_back(#name, name)                     \
      .floats([](auto x) { return math::name(x); }) \
      .within(ulps, [](auto x) { return precise; })
#define BINARY(name, ulps, precise)                            \
  all.emplace_back(#name, name)                                \
      .floats([](auto x, auto y) { return math::name(x, y); }) \
      .within(ulps, [](auto x, auto y) { return precise; })

void add_functions(Operators& all) {
  const Values positive = between(0, 100);
  const Values fraction = between(-1, 1);
  UNARY(exp, 1, std::exp(tamed(x)));
  UNARY(log, 1, x < 0 ? nan : std::log(x)).on(positive);
  UNARY(sin, 1, std::sin(x));
  UNARY(cos, 1, std::cos(x));

  UNARY(expm1, 2, std::expm1(tamed(x)));
  UNARY(log1p, 2, x < -1 ? nan : std::log1p(x)).on(between(-1, 3));
  UNARY(log2, 2, x < 0 ? nan : std::log2(x)).on(positive);
  UNARY(log10, 2, x < 0 ? nan : std::log10(x)).on(positive);
  UNARY(rsqrt, 2, 1 / std::sqrt(x)).on(positive);
  UNARY(cbrt, 2, std::cbrt(x));
  UNARY(tan, 2, std::tan(x));
  UNARY(asin, 2, std::abs(x) > 1 ? nan : std::asin(x)).on(fraction);
  UNARY(acos, 2, std::abs(x) > 1 ? nan : std::acos(x)).on(fraction);
  UNARY(atan, 2, std::atan(x));
  UNARY(sinh, 2, std::sinh(tamed(x)));
  UNARY(cosh, 2, std::cosh(tamed(x)));
  UNARY(tanh, 2, std::tanh(x));
  UNARY(asinh, 2, std::asinh(x));
  UNARY(acosh, 2, x < 1 ? nan : std::acosh(x)).on(between(1, 10));
  UNARY(atanh, 2, std::abs(x) > 1 ? nan : std::atanh(x)).on(fraction);
  BINARY(hypot, 2, std::hypot(x, y));
  BINARY(atan2, 2, std::atan2(x, y));
  BINARY(pow, 2, precise_pow(x, y))
      .on(positive, normal())
      .integers([](std::int64_t x, std::int64_t y) { return integer_power(x, y); })
      .on_integers(uniform(-9, 10), uniform(-3, 45));

  UNARY(erf, 2, std::erf(x));
  UNARY(erfc, 4, std::erfc(tamed(x, 0.06)));
  UNARY(erfinv, 3, precise_erfinv(x)).on(fraction);
  UNARY(tgamma, 5, precise_tgamma(x)).on(between(-5, 20));
  BINARY(logaddexp, 3, larger(x, y) + softening(x, y)).or_ulps_of([](auto x, auto y) {
    return softening(x, y);
  });
}

}  // namespace ulpzero::conformance
