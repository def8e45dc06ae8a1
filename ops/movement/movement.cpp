#include <ulpzero/ops/movement/movement.hpp>

#include <algorithm>
#include <string>

#include <ulpzero/core/overlap.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/broadcast.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/movement/kernels.hpp>
#include <ulpzero/ops/scalars.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// For an output that sets its own type and shape.
void check_free_output(const Call& call, const Tensor& out) {
  check_input(call, "out", out);
  check_output(call, out, out.dtype, out.shape);
}

/// Keeps x[..., i, j] where side * (j - i - k) <= 0.
void triangle(const char* op, Executor exec, const ConstTensor& x, const Tensor& out, Index k,
              Index side) {
  const Call call(op, exec);
  ElementwiseProblem problem = check_elementwise(call, {{"x", x}}, Takes::any, out);
  if (x.rank() < 2) {
    call.fail(ErrorKind::value, "x has shape ", x.shape, " but must have at least two axes");
  }
  Dims strides;
  while (strides.size() < x.rank() - 2) strides.push_back(0);
  strides.push_back(-side);
  strides.push_back(side);
  problem.position(-side * std::clamp(k, -max_size, max_size), strides);
  on_side<MovementKernels>(call, [&](auto kernels) { kernels.mask(call, problem); });
}

}  // namespace

void astype(Executor exec, const ConstTensor& x, const Tensor& out) {
  const Call call("astype", exec);
  check_input(call, "out", out);
  const ElementwiseProblem problem =
      check_elementwise(call, {{"x", x}}, Takes::any, out, out.dtype);
  on_side<MovementKernels>(call, [&](auto kernels) { kernels.convert(call, problem); });
}

void copy(Executor exec, const ConstTensor& x, const Tensor& out) {
  const Call call("copy", exec);
  check_elementwise(call, {{"x", x}}, Takes::any, out);
  run_copy(call, x, out);
}

void fill(Executor exec, const Scalar& value, const Tensor& out) {
  const Call call("fill", exec);
  check_free_output(call, out);
  run_fill(call, out, bits_as(call, "value", value, out.dtype));
}

void arange(Executor exec, const Tensor& out, const ArangeOptions& options) {
  const Call call("arange", exec);
  check_free_output(call, out);
  check_takes(call, "out", out.dtype, Takes::numbers);
  const bool floating = is_floating(out.dtype);
  const std::uint64_t start =
      bits_as(call, "start", options.start, floating ? DType::float64 : out.dtype);
  const std::uint64_t step =
      bits_as(call, "step", options.step, floating ? DType::float64 : DType::int64);
  ElementwiseProblem problem(out);
  problem.position(0, c_strides(out.shape));
  on_side<MovementKernels>(call, [&](auto kernels) { kernels.arange(call, problem, start, step); });
}

void concat(Executor exec, std::span<const ConstTensor> parts, const Tensor& out,
            const ConcatOptions& options) {
  const Call call("concat", exec);
  if (parts.empty()) call.fail(ErrorKind::value, "there are no parts");
  const auto name = [&](const ConstTensor& part) {
    return "part " + std::to_string(&part - parts.data());
  };
  const ConstTensor& first = parts.front();
  const int axis = check_axis(call, options.axis, "part 0", first.shape);
  Dims shape = first.shape;
  Index length = 0;
  for (const ConstTensor& part : parts) {
    const std::string called = name(part);
    check_input(call, called.c_str(), part);
    check_type(call, called.c_str(), part, first.dtype);
    if (part.rank() == first.rank()) shape[axis] = part.shape[axis];
    if (part.shape != shape) {
      call.fail(ErrorKind::value, called, " has shape ", part.shape, " and part 0 has shape ",
                first.shape, ", but they may differ only on axis ", axis);
    }
    length = lesser(length + shape[axis], 2 * max_size);
  }
  shape[axis] = length;
  check_output(call, out, first.dtype, shape);
  for (const ConstTensor& part : parts) check_apart(call, out, name(part).c_str(), part);

  Index start = 0;
  for (const ConstTensor& part : parts) {
    run_copy(call, part, ulpzero::slice(out, axis, {start, start + part.shape[axis]}));
    start += part.shape[axis];
  }
}

void tril(Executor exec, const ConstTensor& x, const Tensor& out, const TriangleOptions& options) {
  triangle("tril", exec, x, out, options.k, 1);
}

void triu(Executor exec, const ConstTensor& x, const Tensor& out, const TriangleOptions& options) {
  triangle("triu", exec, x, out, options.k, -1);
}

}  // namespace ulpzero
