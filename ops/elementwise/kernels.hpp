// The functions of each list share a kernel, and so its number of registers.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

enum class Unary : std::uint8_t {
  negative,
  positive,
  abs,
  square,
  sign,
  relu,
  ceil,
  floor,
  trunc,
  round,
  reciprocal,
  sqrt
};
enum class Binary : std::uint8_t {
  add,
  subtract,
  multiply,
  maximum,
  minimum,
  divide,
  relu_gradient,
  sigmoid_gradient,
  tanh_gradient,
  left_shift,
  right_shift
};
enum class Ternary : std::uint8_t { clip, fma };
enum class Quotient : std::uint8_t { floor_divide, remainder };
enum class Power : std::uint8_t { pow };

enum class Comparison : std::uint8_t { equal, not_equal, less, less_equal };
enum class Property : std::uint8_t { nan, infinite, finite, sign_bit };
enum class Bitwise : std::uint8_t { both, either, differ, copysign, nextafter };
enum class Choice : std::uint8_t { where };

enum class Exponential : std::uint8_t { exp, expm1, tanh, sigmoid, silu, gelu_tanh };
enum class Logarithm : std::uint8_t { log, log1p, log2, log10, rsqrt, cbrt };
enum class Hyperbolic : std::uint8_t { sinh, cosh, asinh, acosh, atanh };
enum class Circular : std::uint8_t { sin, cos, tan };
enum class Angle : std::uint8_t { asin, acos, atan };
enum class Special : std::uint8_t { erf, erfc, erfinv, gelu };
enum class Gamma : std::uint8_t { tgamma };
enum class Bivariate : std::uint8_t { hypot, atan2, logaddexp };
enum class Slope : std::uint8_t { silu, gelu, gelu_tanh };

template <Side>
struct ElementwiseKernels {
  /// Defined for each of the lists above.
  template <class Function>
  static void run(const Call& call, const ElementwiseProblem& problem, Function function);
};

}  // namespace ulpzero::detail
