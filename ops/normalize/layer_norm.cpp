#include <ulpzero/ops/normalize/layer_norm.hpp>

#include <limits>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/normalize/norm_kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// Some of x's axes, and the tensors that have those alone.
class AxisSubset {
 public:
  AxisSubset(const Dims& full, unsigned bits) : full_(full), bits_(bits) {
    for (int axis = 0; axis < full.size(); ++axis) {
      if (has(axis)) shape_.push_back(full[axis]);
    }
  }

  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] const Dims& shape() const { return shape_; }

  /// The shape that a statistic should have: with the other axes cut to 1 if it has x's rank.
  [[nodiscard]] Dims shape_for(const ConstTensor& statistic) const {
    if (statistic.rank() != full_.size()) return shape_;
    Dims shape = full_;
    for (int axis = 0; axis < full_.size(); ++axis) {
      if (!has(axis)) shape[axis] = 1;
    }
    return shape;
  }

  /// A tensor of either shape, repeated to x's.
  [[nodiscard]] std::optional<ConstTensor> spread(std::optional<ConstTensor> tensor) const {
    if (!tensor) return tensor;
    const bool full_rank = tensor->rank() == full_.size();
    Dims strides;
    for (int axis = 0, next = 0; axis < full_.size(); ++axis) {
      strides.push_back(has(axis) ? tensor->strides[full_rank ? axis : next++] : 0);
    }
    return ConstTensor(tensor->data, tensor->dtype, full_, strides);
  }

  /// A tensor of either shape, with these axes alone.
  [[nodiscard]] std::optional<ConstTensor> squeeze(std::optional<ConstTensor> tensor) const {
    if (!tensor || tensor->rank() == shape_.size()) return tensor;
    Dims strides;
    for (int axis = 0; axis < full_.size(); ++axis) {
      if (has(axis)) strides.push_back(tensor->strides[axis]);
    }
    return ConstTensor(tensor->data, tensor->dtype, shape_, strides);
  }

 private:
  [[nodiscard]] bool has(int axis) const { return ((bits_ >> axis) & 1U) != 0; }

  const Dims& full_;
  unsigned bits_;
  Dims shape_;
};

AxisSubset check_rows(const Call& call, const ConstTensor& x, const Axes& axes) {
  check_input(call, "x", x);
  check_floating(call, "x", x);
  return {x.shape, check_axes(call, axes, "x", x.shape)};
}

void forward(const char* op, Executor exec, const ConstTensor& x, const Tensor& out,
             const LayerNormOptions& options, Statistics statistics) {
  Call call(op, exec);
  const AxisSubset along = check_rows(call, x, options.axis);
  const AxisSubset across(x.shape, ~along.bits());
  check_range(call, "eps", options.eps, std::numeric_limits<double>::max());

  Arguments arguments(call);
  arguments.input("x", x);
  if (options.weight) arguments.input("weight", *options.weight, x.dtype, along.shape());
  if (options.bias) arguments.input("bias", *options.bias, x.dtype, along.shape());
  arguments.output("out", out, x.dtype, x.shape, 1);
  const DType computed = compute_type(x.dtype);
  const auto check_saved = [&](const char* name, const std::optional<Tensor>& saved) {
    if (saved) arguments.output(name, *saved, computed, across.shape_for(*saved));
  };
  check_saved("mean", options.mean);
  check_saved("inverse_std", options.inverse_std);

  if (x.size() == 0) {
    if (options.mean) run_fill(call, *options.mean, format_of(computed).nan);
    if (options.inverse_std) run_fill(call, *options.inverse_std, format_of(computed).nan);
    return;
  }
  const RowProblem rows = make_row_problem(
      {&x, or_null(along.spread(options.weight)), or_null(along.spread(options.bias))}, &out,
      along.bits());
  const PerRow per_row(across.shape(),
                       {across.squeeze(options.mean), across.squeeze(options.inverse_std)});
  on_side<NormKernels>(
      call, [&](auto kernels) { kernels.forward(call, rows, per_row, {statistics, options.eps}); });
}

void backward(const char* op, Executor exec, const ConstTensor& grad, const ConstTensor& x,
              const std::optional<ConstTensor>& mean, const ConstTensor& inverse_std,
              const NormGradients& out, const LayerNormGradientOptions& options) {
  Call call(op, exec);
  const AxisSubset along = check_rows(call, x, options.axis);
  const AxisSubset across(x.shape, ~along.bits());

  Arguments arguments(call);
  arguments.input("x", x);
  arguments.input("grad", grad, x.dtype, x.shape);
  const DType computed = compute_type(x.dtype);
  if (mean) arguments.input("mean", *mean, computed, across.shape_for(*mean));
  arguments.input("inverse_std", inverse_std, computed, across.shape_for(inverse_std));
  if (options.weight) arguments.input("weight", *options.weight, x.dtype, along.shape());
  if (out.x) arguments.output("out.x", *out.x, x.dtype, x.shape, 2);
  if (out.weight) arguments.output("out.weight", *out.weight, x.dtype, along.shape());
  if (out.bias) arguments.output("out.bias", *out.bias, x.dtype, along.shape());

  if (x.size() == 0) {
    if (out.weight) run_fill(call, *out.weight, 0);
    if (out.bias) run_fill(call, *out.bias, 0);
    return;
  }
  RowProblem columns = make_row_problem(
      {&grad, &x, or_null(across.spread(inverse_std)), or_null(across.spread(mean))}, nullptr,
      across.bits());
  const PerRow per_column(along.shape(), {out.weight, out.bias});
  RowProblem rows = make_row_problem({&grad, &x, or_null(along.spread(options.weight))},
                                     or_null(out.x), along.bits());
  const PerRow per_row(across.shape(), {across.squeeze(mean), across.squeeze(inverse_std)});
  const Normalization settings{mean ? Statistics::moments : Statistics::mean_square};

  run_in_steps(call, 0, [&](Workspace& workspace) {
    columns.workspace = rows.workspace = &workspace;
    on_side<NormKernels>(call, [&](auto kernels) {
      // In this order, since out.x may replace an input.
      if (out.weight || out.bias) kernels.affine_gradient(call, columns, per_column);
      if (out.x) kernels.gradient(call, rows, per_row, settings, false);
    });
  });
}

}  // namespace

void layer_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                const LayerNormOptions& options) {
  forward("layer_norm", exec, x, out, options, Statistics::moments);
}

void rms_norm(Executor exec, const ConstTensor& x, const Tensor& out,
              const RmsNormOptions& options) {
  const double epsilon = x.dtype == DType::float64 ? 0x1p-52 : 0x1p-23;
  forward("rms_norm", exec, x, out,
          {.axis = options.axis,
           .eps = options.eps.value_or(epsilon),
           .weight = options.weight,
           .bias = options.bias,
           .inverse_std = options.inverse_std},
          Statistics::mean_square);
}

void layer_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                         const ConstTensor& mean, const ConstTensor& inverse_std,
                         const NormGradients& out, const LayerNormGradientOptions& options) {
  backward("layer_norm_gradient", exec, grad, x, mean, inverse_std, out, options);
}

void rms_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                       const ConstTensor& inverse_std, const NormGradients& out,
                       const LayerNormGradientOptions& options) {
  backward("rms_norm_gradient", exec, grad, x, std::nullopt, inverse_std, out, options);
}

}  // namespace ulpzero
