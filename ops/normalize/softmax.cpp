#include <ulpzero/ops/normalize/softmax.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/normalize/kernels.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// Checks the first input and the output, and gives the axis as a bit.
unsigned check_rows(const Call& call, const char* name, const ConstTensor& x, const Tensor& out,
                    const SoftmaxOptions& options) {
  check_input(call, name, x);
  check_floating(call, name, x);
  const int axis = check_axis(call, options.axis, name, x.shape);
  check_output(call, out, x.dtype, x.shape);
  check_apart_or_same(call, out, name, x);
  return 1U << axis;
}

void forward(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
             const SoftmaxOptions& options, bool logarithmic) {
  Call call(op, exec);
  const unsigned axis = check_rows(call, "x", x, out, options);
  if (x.size() == 0) return;
  const RowProblem rows = make_row_problem({&x}, &out, axis);
  on_side<SoftmaxKernels>(call, [&](auto kernels) { kernels.softmax(call, rows, logarithmic); });
}

void backward(const char* op, Executor exec, const ConstTensor& grad, const ConstTensor& y,
              const Tensor& out, const SoftmaxOptions& options, bool logarithmic) {
  Call call(op, exec);
  const unsigned axis = check_rows(call, "grad", grad, out, options);
  check_tensor(call, "y", y);
  check_type(call, "y", y, grad.dtype);
  check_shape(call, "y", y, grad.shape);
  check_apart_or_same(call, out, "y", y);
  if (grad.size() == 0) return;
  const RowProblem rows = make_row_problem({&grad, &y}, &out, axis);
  on_side<SoftmaxKernels>(call, [&](auto kernels) { kernels.gradient(call, rows, logarithmic); });
}

}  // namespace

void softmax(Executor exec, const ConstTensor& x, const Tensor& out,
             const SoftmaxOptions& options) {
  forward("softmax", exec, x, out, options, false);
}

void log_softmax(Executor exec, const ConstTensor& x, const Tensor& out,
                 const SoftmaxOptions& options) {
  forward("log_softmax", exec, x, out, options, true);
}

void softmax_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                      const Tensor& out, const SoftmaxOptions& options) {
  backward("softmax_gradient", exec, grad, y, out, options, false);
}

void log_softmax_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                          const Tensor& out, const SoftmaxOptions& options) {
  backward("log_softmax_gradient", exec, grad, y, out, options, true);
}

}  // namespace ulpzero
