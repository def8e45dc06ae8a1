#include <ulpzero/ops/loss/mse_loss.hpp>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/loss/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// Checks what both operators take, and gives the loss's shape.
Dims check_errors(const Call& call, Arguments& arguments, const ConstTensor& x,
                  const ConstTensor& target, LossReduction reduction) {
  check_input(call, "x", x);
  check_floating(call, "x", x);
  check_reduction(call, reduction);
  arguments.input("x", x);
  arguments.input("target", target, x.dtype, x.shape);
  return reduction == LossReduction::none ? x.shape : Dims{};
}

}  // namespace

void mse_loss(Executor exec, const ConstTensor& x, const ConstTensor& target, const Tensor& out,
              const MseLossOptions& options) {
  Call call("mse_loss", exec);
  Arguments arguments(call);
  const Dims shape = check_errors(call, arguments, x, target, options.reduction);
  arguments.output("out", out, x.dtype, shape, 2);

  const bool mean = options.reduction == LossReduction::mean;
  if (x.size() == 0) return run_fill(call, out, mean ? format_of(x.dtype).nan : 0);
  on_side<LossKernels>(call, [&](auto kernels) {
    if (options.reduction == LossReduction::none) {
      return kernels.squared_errors(call, ElementwiseProblem(out).read(x).read(target));
    }
    const Tensor spread(out.data, out.dtype, x.shape, no_strides(x.rank()));
    kernels.total_squared_error(call, make_row_problem({&x, &target}, &spread, all_axes),
                                mean ? x.size() : 0);
  });
}

void mse_loss_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                       const ConstTensor& target, const Tensor& out,
                       const MseLossOptions& options) {
  Call call("mse_loss_gradient", exec);
  Arguments arguments(call);
  arguments.input("grad", grad, x.dtype,
                  check_errors(call, arguments, x, target, options.reduction));
  arguments.output("out", out, x.dtype, x.shape, 3);
  if (x.size() == 0) return;
  on_side<LossKernels>(call, [&](auto kernels) {
    kernels.squared_error_gradient(call, ElementwiseProblem(out).read(grad).read(x).read(target),
                                   options.reduction == LossReduction::mean ? x.size() : 0);
  });
}

}  // namespace ulpzero
