#include <ulpzero/ops/elementwise/arithmetic.hpp>

#include <limits>

#include <ulpzero/ops/elementwise/apply.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero {

using namespace detail;  // NOLINT(google-build-using-namespace)

ULPZERO_BINARY(add, Binary::add, numbers)
ULPZERO_BINARY(subtract, Binary::subtract, numbers)
ULPZERO_BINARY(multiply, Binary::multiply, numbers)
ULPZERO_BINARY(maximum, Binary::maximum, any)
ULPZERO_BINARY(minimum, Binary::minimum, any)
ULPZERO_BINARY(divide, Binary::divide, floating)
ULPZERO_BINARY(floor_divide, Quotient::floor_divide, numbers)
ULPZERO_BINARY(remainder, Quotient::remainder, numbers)
ULPZERO_BINARY(pow, Power::pow, numbers)
ULPZERO_BINARY(copysign, Bitwise::copysign, floating)
ULPZERO_BINARY(nextafter, Bitwise::nextafter, floating)

ULPZERO_UNARY(negative, Unary::negative, numbers)
ULPZERO_UNARY(positive, Unary::positive, numbers)
ULPZERO_UNARY(abs, Unary::abs, numbers)
ULPZERO_UNARY(square, Unary::square, numbers)
ULPZERO_UNARY(sign, Unary::sign, numbers)
ULPZERO_UNARY(ceil, Unary::ceil, numbers)
ULPZERO_UNARY(floor, Unary::floor, numbers)
ULPZERO_UNARY(trunc, Unary::trunc, numbers)
ULPZERO_UNARY(round, Unary::round, numbers)
ULPZERO_UNARY(reciprocal, Unary::reciprocal, floating)
ULPZERO_UNARY(sqrt, Unary::sqrt, floating)

void clip(Executor exec, const ConstTensor& x, const Tensor& out, const ClipOptions& options) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const bool floating = is_floating(x.dtype);
  const Scalar lowest = floating ? Scalar(-infinity) : range_of(x.dtype).lowest;
  const Scalar highest = floating ? Scalar(infinity) : range_of(x.dtype).highest;
  apply("clip", Ternary::clip, Takes::any, exec,
        {{"x", x}, {"min", options.min.value_or(lowest)}, {"max", options.max.value_or(highest)}},
        out);
}

void fma(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
         const TensorOrScalar& x3, const Tensor& out) {
  apply("fma", Ternary::fma, Takes::floating, exec, {{"x1", x1}, {"x2", x2}, {"x3", x3}}, out);
}

}  // namespace ulpzero
