#include <ulpzero/ops/normalize/batch_norm.hpp>

#include <limits>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/normalize/norm_kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// The checks of x, and of tensors with a value for each of its channels.
class Channels {
 public:
  Channels(const Call& call, const ConstTensor& x, int axis, double eps)
      : arguments(call), dtype_(x.dtype) {
    check_input(call, "x", x);
    check_floating(call, "x", x);
    axis_ = check_axis(call, axis, "x", x.shape);
    shape_ = {x.shape[axis_]};
    check_range(call, "eps", eps, std::numeric_limits<double>::max());
    arguments.input("x", x);
  }

  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] unsigned other_axes() const { return ~(1U << axis_); }

  void input(const char* name, const std::optional<ConstTensor>& tensor) {
    if (tensor) arguments.input(name, *tensor, type_for(tensor->dtype), shape_);
  }
  void output(const char* name, const std::optional<Tensor>& tensor) {
    if (tensor) arguments.output(name, *tensor, type_for(tensor->dtype), shape_);
  }

  Arguments arguments;

 private:
  [[nodiscard]] DType type_for(DType given) const {
    return given == compute_type(dtype_) ? given : dtype_;
  }

  DType dtype_;
  int axis_ = 0;
  Dims shape_;
};

void normalize(Call& call, const Channels& channels, const ConstTensor& x, const Tensor& out,
               const PerRow& per_channel, const Normalization& settings) {
  RowProblem rows = make_row_problem({&x, nullptr, nullptr}, &out, channels.other_axes());
  // With nothing to sum, a channel may be gone through in the order of memory.
  if (settings.statistics == Statistics::given) rows.reduced.sort_by_stride(row_input);
  on_side<NormKernels>(call,
                       [&](auto kernels) { kernels.forward(call, rows, per_channel, settings); });
}

/// `spread` is inverse_std, or the variance if the statistics are given.
void backward(const char* op, Executor exec, const ConstTensor& grad, const ConstTensor& x,
              const ConstTensor& mean, const ConstTensor& spread, const NormGradients& out,
              const BatchNormGradientOptions& options, Statistics statistics) {
  Call call(op, exec);
  Channels channels(call, x, options.axis, options.eps);
  channels.arguments.input("grad", grad, x.dtype, x.shape);
  if (statistics == Statistics::given) {
    channels.input("mean", mean);
    channels.input("var", spread);
  } else {
    channels.arguments.input("mean", mean, compute_type(x.dtype), channels.shape());
    channels.arguments.input("inverse_std", spread, compute_type(x.dtype), channels.shape());
  }
  channels.input("weight", options.weight);
  if (out.x) channels.arguments.output("out.x", *out.x, x.dtype, x.shape, 2);
  channels.output("out.weight", out.weight);
  channels.output("out.bias", out.bias);

  if (x.size() == 0) {
    if (out.weight) run_fill(call, *out.weight, 0);
    if (out.bias) run_fill(call, *out.bias, 0);
    return;
  }
  const bool affine = out.weight || out.bias;
  if (!affine && !out.x) return;
  const RowProblem rows =
      make_row_problem({&grad, &x, nullptr}, or_null(out.x), channels.other_axes());
  const PerRow per_channel(channels.shape(), {mean, spread, options.weight, out.weight, out.bias});
  on_side<NormKernels>(call, [&](auto kernels) {
    kernels.gradient(call, rows, per_channel, {statistics, options.eps}, affine);
  });
}

}  // namespace

void batch_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                const BatchNormOptions& options) {
  Call call("batch_norm", exec);
  Channels channels(call, x, options.axis, options.eps);
  check_range(call, "momentum", options.momentum, 1);
  channels.input("weight", options.weight);
  channels.input("bias", options.bias);
  channels.arguments.output("out", out, x.dtype, x.shape, 1);
  const DType computed = compute_type(x.dtype);
  if (options.mean) channels.arguments.output("mean", *options.mean, computed, channels.shape());
  if (options.inverse_std) {
    channels.arguments.output("inverse_std", *options.inverse_std, computed, channels.shape());
  }
  channels.output("running_mean", options.running_mean);
  channels.output("running_var", options.running_var);

  if (x.size() == 0) {
    if (options.mean) run_fill(call, *options.mean, format_of(computed).nan);
    if (options.inverse_std) run_fill(call, *options.inverse_std, format_of(computed).nan);
    return;
  }
  if (options.running_var && x.size() == channels.shape()[0]) {
    call.fail(ErrorKind::value,
              "running_var needs more than one value in each channel, but x has shape ", x.shape);
  }
  normalize(call, channels, x, out,
            PerRow(channels.shape(), {options.mean, options.inverse_std, options.weight,
                                      options.bias, options.running_mean, options.running_var}),
            {Statistics::moments, options.eps, options.momentum});
}

void batch_norm_inference(Executor exec, const ConstTensor& x, const ConstTensor& mean,
                          const ConstTensor& var, const Tensor& out,
                          const BatchNormInferenceOptions& options) {
  Call call("batch_norm_inference", exec);
  Channels channels(call, x, options.axis, options.eps);
  channels.input("mean", mean);
  channels.input("var", var);
  channels.input("weight", options.weight);
  channels.input("bias", options.bias);
  channels.arguments.output("out", out, x.dtype, x.shape, 1);
  if (x.size() == 0) return;
  normalize(call, channels, x, out,
            PerRow(channels.shape(),
                   {std::nullopt, std::nullopt, options.weight, options.bias, mean, var}),
            {Statistics::given, options.eps});
}

void batch_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                         const ConstTensor& mean, const ConstTensor& inverse_std,
                         const NormGradients& out, const BatchNormGradientOptions& options) {
  backward("batch_norm_gradient", exec, grad, x, mean, inverse_std, out, options,
           Statistics::moments);
}

void batch_norm_inference_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                   const ConstTensor& mean, const ConstTensor& var,
                                   const NormGradients& out,
                                   const BatchNormGradientOptions& options) {
  backward("batch_norm_inference_gradient", exec, grad, x, mean, var, out, options,
           Statistics::given);
}

}  // namespace ulpzero
