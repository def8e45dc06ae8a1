#include <ulpzero/ops/optimize/optimize.hpp>

#include <bit>
#include <limits>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/optimize/kernels.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

constexpr double finite = std::numeric_limits<double>::max();

/// As bits: a comparison would follow the caller's flush-to-zero mode.
bool is_zero(double option) { return std::bit_cast<std::uint64_t>(option) << 1 == 0; }

void check_beta(const Call& call, const char* name, double beta) {
  check_range(call, name, beta, 1);
  if (beta == 1) call.fail(ErrorKind::value, name, " is 1 but must be below 1");
}

Arguments check_step(const Call& call, const ConstTensor& grad, const Tensor& parameter, double lr,
                     double weight_decay) {
  check_input(call, "parameter", parameter);
  check_floating(call, "parameter", parameter);
  check_range(call, "lr", lr, finite);
  check_range(call, "weight_decay", weight_decay, finite);
  Arguments arguments(call);
  arguments.input("grad", grad, parameter.dtype, parameter.shape);
  arguments.output("parameter", parameter, parameter.dtype, parameter.shape);
  return arguments;
}

}  // namespace

void sgd_step(Executor exec, const ConstTensor& grad, const Tensor& parameter,
              const SgdOptions& options) {
  const Call call("sgd_step", exec);
  Arguments arguments = check_step(call, grad, parameter, options.lr, options.weight_decay);
  check_range(call, "momentum", options.momentum, finite);
  check_range(call, "dampening", options.dampening, 1);
  const bool momentum = !is_zero(options.momentum);
  if (options.nesterov && (!momentum || !is_zero(options.dampening))) {
    call.fail(ErrorKind::value, "nesterov needs momentum and no dampening, but they are ",
              options.momentum, " and ", options.dampening);
  }
  if (options.momentum_buffer) {
    arguments.output("momentum_buffer", *options.momentum_buffer, parameter.dtype, parameter.shape);
  } else if (momentum) {
    call.fail(ErrorKind::value, "momentum is ", options.momentum, ", which needs momentum_buffer");
  }

  ElementwiseProblem problem(parameter);
  problem.read(grad);
  if (momentum) problem.read(*options.momentum_buffer);
  on_side<OptimizeKernels>(call, [&](auto kernels) {
    kernels.sgd(call, problem, options, momentum, !is_zero(options.weight_decay));
  });
}

void adamw_step(Executor exec, const ConstTensor& grad, const Tensor& parameter,
                const Tensor& exp_avg, const Tensor& exp_avg_sq, const AdamWOptions& options) {
  const Call call("adamw_step", exec);
  Arguments arguments = check_step(call, grad, parameter, options.lr, options.weight_decay);
  arguments.output("exp_avg", exp_avg, parameter.dtype, parameter.shape);
  arguments.output("exp_avg_sq", exp_avg_sq, parameter.dtype, parameter.shape);
  check_beta(call, "beta1", options.beta1);
  check_beta(call, "beta2", options.beta2);
  check_range(call, "eps", options.eps, finite);
  if (options.step < 1) {
    call.fail(ErrorKind::value, "step is ", options.step, " but is counted from 1");
  }

  ElementwiseProblem problem(parameter);
  problem.read(grad).read(exp_avg).read(exp_avg_sq);
  on_side<OptimizeKernels>(call, [&](auto kernels) { kernels.adamw(call, problem, options); });
}

}  // namespace ulpzero
