#include <ulpzero/ops/elementwise/functions.hpp>

#include <ulpzero/ops/elementwise/apply.hpp>

namespace ulpzero {

ULPZERO_UNARY(exp, Exponential::exp, floating)
ULPZERO_UNARY(expm1, Exponential::expm1, floating)
ULPZERO_UNARY(tanh, Exponential::tanh, floating)
ULPZERO_UNARY(log, Logarithm::log, floating)
ULPZERO_UNARY(log1p, Logarithm::log1p, floating)
ULPZERO_UNARY(log2, Logarithm::log2, floating)
ULPZERO_UNARY(log10, Logarithm::log10, floating)
ULPZERO_UNARY(rsqrt, Logarithm::rsqrt, floating)
ULPZERO_UNARY(cbrt, Logarithm::cbrt, floating)
ULPZERO_UNARY(sinh, Hyperbolic::sinh, floating)
ULPZERO_UNARY(cosh, Hyperbolic::cosh, floating)
ULPZERO_UNARY(asinh, Hyperbolic::asinh, floating)
ULPZERO_UNARY(acosh, Hyperbolic::acosh, floating)
ULPZERO_UNARY(atanh, Hyperbolic::atanh, floating)
ULPZERO_UNARY(sin, Circular::sin, floating)
ULPZERO_UNARY(cos, Circular::cos, floating)
ULPZERO_UNARY(tan, Circular::tan, floating)
ULPZERO_UNARY(asin, Angle::asin, floating)
ULPZERO_UNARY(acos, Angle::acos, floating)
ULPZERO_UNARY(atan, Angle::atan, floating)
ULPZERO_UNARY(erf, Special::erf, floating)
ULPZERO_UNARY(erfc, Special::erfc, floating)
ULPZERO_UNARY(erfinv, Special::erfinv, floating)
ULPZERO_UNARY(tgamma, Gamma::tgamma, floating)
ULPZERO_BINARY(hypot, Bivariate::hypot, floating)
ULPZERO_BINARY(atan2, Bivariate::atan2, floating)
ULPZERO_BINARY(logaddexp, Bivariate::logaddexp, floating)

}  // namespace ulpzero
