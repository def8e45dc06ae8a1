#include <ulpzero/ops/elementwise/logic.hpp>

#include <ulpzero/ops/elementwise/apply.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero {

namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

void compare(const char* op, Comparison function, Executor exec,
             std::initializer_list<Argument> inputs, const Tensor& out) {
  apply(op, function, Takes::any, exec, inputs, out, DType::boolean);
}

void classify(const char* op, Property property, Takes takes, Executor exec, const ConstTensor& x,
              const Tensor& out) {
  apply(op, property, takes, exec, {{"x", x}}, out, DType::boolean);
}

void combine(const char* op, Bitwise function, Takes takes, Executor exec,
             std::initializer_list<Argument> inputs, const Tensor& out) {
  const Call call(op, exec);
  run_function(call, check_elementwise(call, inputs, takes, out).bitwise(), function);
}

void invert(const char* op, Takes takes, Executor exec, const ConstTensor& x, const Tensor& out) {
  const IntegerRange range = range_of(x.dtype);
  combine(op, Bitwise::differ, takes, exec,
          {{"x", x}, {"mask", Scalar(range.lowest | range.highest)}}, out);
}

}  // namespace

void equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2, const Tensor& out) {
  compare("equal", Comparison::equal, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void not_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
               const Tensor& out) {
  compare("not_equal", Comparison::not_equal, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void less(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2, const Tensor& out) {
  compare("less", Comparison::less, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void less_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                const Tensor& out) {
  compare("less_equal", Comparison::less_equal, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void greater(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2, const Tensor& out) {
  compare("greater", Comparison::less, exec, {{"x2", x2}, {"x1", x1}}, out);
}

void greater_equal(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                   const Tensor& out) {
  compare("greater_equal", Comparison::less_equal, exec, {{"x2", x2}, {"x1", x1}}, out);
}

void isnan(Executor exec, const ConstTensor& x, const Tensor& out) {
  classify("isnan", Property::nan, Takes::any, exec, x, out);
}

void isinf(Executor exec, const ConstTensor& x, const Tensor& out) {
  classify("isinf", Property::infinite, Takes::any, exec, x, out);
}

void isfinite(Executor exec, const ConstTensor& x, const Tensor& out) {
  classify("isfinite", Property::finite, Takes::any, exec, x, out);
}

void signbit(Executor exec, const ConstTensor& x, const Tensor& out) {
  classify("signbit", Property::sign_bit, Takes::floating, exec, x, out);
}

void logical_and(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                 const Tensor& out) {
  combine("logical_and", Bitwise::both, Takes::bools, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void logical_or(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                const Tensor& out) {
  combine("logical_or", Bitwise::either, Takes::bools, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void logical_xor(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                 const Tensor& out) {
  combine("logical_xor", Bitwise::differ, Takes::bools, exec, {{"x1", x1}, {"x2", x2}}, out);
}

void logical_not(Executor exec, const ConstTensor& x, const Tensor& out) {
  invert("logical_not", Takes::bools, exec, x, out);
}

void bitwise_and(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                 const Tensor& out) {
  combine("bitwise_and", Bitwise::both, Takes::integers_or_bool, exec, {{"x1", x1}, {"x2", x2}},
          out);
}

void bitwise_or(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                const Tensor& out) {
  combine("bitwise_or", Bitwise::either, Takes::integers_or_bool, exec, {{"x1", x1}, {"x2", x2}},
          out);
}

void bitwise_xor(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,
                 const Tensor& out) {
  combine("bitwise_xor", Bitwise::differ, Takes::integers_or_bool, exec, {{"x1", x1}, {"x2", x2}},
          out);
}

void bitwise_invert(Executor exec, const ConstTensor& x, const Tensor& out) {
  invert("bitwise_invert", Takes::integers_or_bool, exec, x, out);
}

ULPZERO_BINARY(bitwise_left_shift, Binary::left_shift, integers)
ULPZERO_BINARY(bitwise_right_shift, Binary::right_shift, integers)

void where(Executor exec, const ConstTensor& condition, const TensorOrScalar& x1,
           const TensorOrScalar& x2, const Tensor& out) {
  apply("where", Choice::where, Takes::any, exec,
        {Argument("condition", condition).as_condition(), {"x1", x1}, {"x2", x2}}, out);
}

}  // namespace ulpzero
