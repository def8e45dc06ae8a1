#include <ulpzero/ops/linalg/matmul.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/linalg/products.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// Axes are counted from the end, as negative numbers. One that a tensor lacks has extent 1.
Index extent_at(const ConstTensor& tensor, int axis) {
  return -axis > tensor.rank() ? 1 : tensor.shape[tensor.rank() + axis];
}

Index stride_at(const ConstTensor& tensor, int axis) {
  return -axis > tensor.rank() ? 0 : stride_of(tensor, tensor.rank() + axis);
}

Dims product_shape(const Call& call, const ConstTensor& a, const ConstTensor& b) {
  const auto refuse = [&](const auto&... why) {
    call.fail(ErrorKind::value, "a has shape ", a.shape, " and b has shape ", b.shape, why...);
  };
  if (a.rank() == 0 || b.rank() == 0) refuse(", but each must have an axis");
  const Index inner = extent_at(b, b.rank() == 1 ? -1 : -2);
  if (extent_at(a, -1) != inner) {
    refuse(", whose inner sizes ", extent_at(a, -1), " and ", inner, " differ");
  }
  Dims shape;
  for (int axis = -greater(a.rank(), b.rank()); axis < -2; ++axis) {
    const Index of_a = extent_at(a, axis);
    const Index of_b = extent_at(b, axis);
    if (of_a != of_b && of_a != 1 && of_b != 1) {
      refuse(", whose batch sizes ", of_a, " and ", of_b, " do not broadcast");
    }
    shape.push_back(of_a == 1 ? of_b : of_a);
  }
  if (a.rank() > 1) shape.push_back(extent_at(a, -2));
  if (b.rank() > 1) shape.push_back(extent_at(b, -1));
  return shape;
}

void check_bias(const Call& call, const ConstTensor& bias, const ConstTensor& out) {
  check_tensor(call, "bias", bias);
  check_type(call, "bias", bias, out.dtype);
  bool fits = bias.rank() <= out.rank();
  for (int axis = -bias.rank(); axis < 0; ++axis) {
    fits = fits && (extent_at(bias, axis) == 1 || extent_at(bias, axis) == extent_at(out, axis));
  }
  if (!fits) {
    call.fail(ErrorKind::value, "bias has shape ", bias.shape,
              ", which does not broadcast to that of out, ", out.shape);
  }
}

}  // namespace

void matmul(Executor exec, const ConstTensor& a, const ConstTensor& b, const Tensor& out,
            const MatmulOptions& options) {
  Call call("matmul", exec);
  check_input(call, "a", a);
  check_floating(call, "a", a);
  check_tensor(call, "b", b);
  check_type(call, "b", b, a.dtype);
  check_output(call, out, a.dtype, product_shape(call, a, b));
  const ConstTensor result = out;
  const ConstTensor bias = options.bias.value_or(ConstTensor{});
  if (options.bias) {
    check_bias(call, bias, result);
    check_apart(call, out, "bias", bias);
  }
  check_apart(call, out, "a", a);
  check_apart(call, out, "b", b);
  check_products(call, "out", out.shape, extent_at(a, -1));

  Contraction problem;
  problem.dtype = a.dtype;
  problem.a = a.data;
  problem.b = b.data;
  problem.bias = bias.data;
  problem.out = out.data;
  int out_axis = -out.rank();
  const auto along_out = [&](Index of_a, Index of_b) {
    const int axis = out_axis++;
    return loop(
        extent_at(result, axis),
        {.a = of_a, .b = of_b, .out = stride_at(result, axis), .bias = stride_at(bias, axis)});
  };
  for (int axis = -greater(a.rank(), b.rank()); axis < -2; ++axis) {
    problem.batch.push(along_out(stride_at(a, axis), stride_at(b, axis)));
  }
  if (a.rank() > 1) problem.m.push(along_out(stride_at(a, -2), 0));
  if (b.rank() > 1) problem.n.push(along_out(0, stride_at(b, -1)));
  problem.k.push(
      loop(extent_at(a, -1), {.a = stride_at(a, -1), .b = stride_at(b, b.rank() == 1 ? -1 : -2)}));
  contract(call, problem);
}

}  // namespace ulpzero
