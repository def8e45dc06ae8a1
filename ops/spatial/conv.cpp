#include <ulpzero/ops/spatial/conv.hpp>

#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/linalg/products.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/spatial/conv_gaps.hpp>
#include <ulpzero/ops/spatial/window.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// One spatial axis of a checked call. That of conv1d's rows is the default.
struct Slide : Window {
  Index length = 1;  ///< Of x.
  Index places = 1;  ///< The length of the result.
};

/// The strides of a tensor with the axes of x, of the result or of the weight.
struct Strides {
  explicit Strides(const ConstTensor& tensor)
      : first(stride_of(tensor, 0)),
        channel(stride_of(tensor, 1)),
        row(tensor.rank() == 4 ? stride_of(tensor, 2) : 0),
        column(stride_of(tensor, tensor.rank() - 1)) {}

  Index first;
  Index channel;
  Index row;
  Index column;
};

/// The checks of x, the weight and the options, and the three contractions that they define.
class Convolution {
 public:
  /// `rank` is that of x: 3 for conv1d, which has only the options' widths.
  Convolution(const Call& call, int rank, const ConstTensor& x, const ConstTensor& weight,
              const Conv2dGradientOptions& options);

  [[nodiscard]] const Dims& result_shape() const { return result_shape_; }
  [[nodiscard]] Index taps() const { return rows_.taps * columns_.taps; }

  [[nodiscard]] Contraction forward(const std::optional<ConstTensor>& bias,
                                    const Tensor& out) const;
  [[nodiscard]] Contraction x_gradient(const ConstTensor& grad, const Tensor& out) const;
  [[nodiscard]] Contraction weight_gradient(const ConstTensor& grad, const Tensor& out) const;

 private:
  void check_channels(const Call& call);
  Slide check_slide(const Call& call, int axis, Index stride, Index padding, Index dilation);

  [[nodiscard]] Image x_image() const;

  const ConstTensor& x_;
  const ConstTensor& weight_;
  Index groups_;
  Index inputs_ = 0;   ///< The channels of x in a group.
  Index outputs_ = 0;  ///< Those of the result.
  Slide rows_;
  Slide columns_;
  Dims result_shape_;
};

Convolution::Convolution(const Call& call, int rank, const ConstTensor& x,
                         const ConstTensor& weight, const Conv2dGradientOptions& options)
    : x_(x), weight_(weight), groups_(options.groups) {
  check_input(call, "x", x);
  check_floating(call, "x", x);
  check_tensor(call, "weight", weight);
  check_type(call, "weight", weight, x.dtype);
  if (x.rank() != rank || weight.rank() != rank) {
    call.fail(ErrorKind::value, "x has shape ", x.shape, " and weight has shape ", weight.shape,
              ", but each must have ", rank, " axes");
  }
  check_channels(call);
  result_shape_ = {x.shape[0], weight.shape[0]};
  const auto& [stride, padding, dilation, groups] = options;
  if (rank == 4) rows_ = check_slide(call, 2, stride.height, padding.height, dilation.height);
  columns_ = check_slide(call, rank - 1, stride.width, padding.width, dilation.width);
}

void Convolution::check_channels(const Call& call) {
  if (groups_ < 1) call.fail(ErrorKind::value, "groups is ", groups_, " but must be at least 1");
  const auto share = [&](const char* name, const Dims& shape, int axis, const char* channels) {
    if (shape[axis] % groups_ == 0) return shape[axis] / groups_;
    call.fail(ErrorKind::value, name, " has shape ", shape, ", whose ", shape[axis], channels,
              " are not divisible by groups, which is ", groups_);
  };
  inputs_ = share("x", x_.shape, 1, " channels");
  outputs_ = share("weight", weight_.shape, 0, " output channels");
  if (weight_.shape[1] != inputs_) {
    call.fail(ErrorKind::value, "weight has shape ", weight_.shape, " but must have ", inputs_,
              " input channels, as x has shape ", x_.shape, " and groups is ", groups_);
  }
}

Slide Convolution::check_slide(const Call& call, int axis, Index stride, Index padding,
                               Index dilation) {
  Slide slide{{weight_.shape[axis], stride, padding, dilation}, x_.shape[axis]};
  slide.places = check_window(call, slide, x_.shape, axis);
  result_shape_.push_back(slide.places);
  // A step that is never taken may be of any size.
  if (slide.places == 1) slide.stride = 1;
  if (slide.taps == 1) slide.dilation = 1;
  return slide;
}

Contraction of_tensors(const ConstTensor& a, const ConstTensor& b, const Tensor& out) {
  Contraction problem;
  problem.dtype = out.dtype;
  problem.a = a.data;
  problem.b = b.data;
  problem.out = out.data;
  return problem;
}

Image Convolution::x_image() const {
  const Strides x(x_);
  return {{-rows_.padding, 1, rows_.length, x.row},
          {-columns_.padding, 1, columns_.length, x.column}};
}

Contraction Convolution::forward(const std::optional<ConstTensor>& bias, const Tensor& out) const {
  const Strides x(x_);
  const Strides w(weight_);
  const Strides y(out);
  const Index b = bias ? stride_of(*bias, 0) : 0;
  Contraction problem = of_tensors(weight_, x_, out);
  if (bias) problem.bias = bias->data;
  problem.batch.push(loop(groups_, {.a = outputs_ * w.first,
                                    .b = inputs_ * x.channel,
                                    .out = outputs_ * y.channel,
                                    .bias = outputs_ * b}));
  problem.m.push(loop(outputs_, {.a = w.first, .out = y.channel, .bias = b}));
  problem.n.push(loop(x_.shape[0], {.b = x.first, .out = y.first}));
  problem.n.push(loop(rows_.places, {.out = y.row, .y = rows_.stride}));
  problem.n.push(loop(columns_.places, {.out = y.column, .x = columns_.stride}));
  problem.k.push(loop(inputs_, {.a = w.channel, .b = x.channel}));
  problem.k.push(loop(rows_.taps, {.a = w.row, .y = rows_.dilation}));
  problem.k.push(loop(columns_.taps, {.a = w.column, .x = columns_.dilation}));
  problem.image = x_image();
  return problem;
}

Contraction Convolution::x_gradient(const ConstTensor& grad, const Tensor& out) const {
  const Strides x(out);
  const Strides w(weight_);
  const Strides y(grad);
  Contraction problem = of_tensors(weight_, grad, out);
  problem.batch.push(loop(
      groups_, {.a = outputs_ * w.first, .b = outputs_ * y.channel, .out = inputs_ * x.channel}));
  problem.m.push(loop(inputs_, {.a = w.channel, .out = x.channel}));
  problem.n.push(loop(x_.shape[0], {.b = y.first, .out = x.first}));
  problem.n.push(loop(rows_.length, {.out = x.row, .y = 1}));
  problem.n.push(loop(columns_.length, {.out = x.column, .x = 1}));
  problem.k.push(loop(outputs_, {.a = w.first, .b = y.channel}));
  problem.k.push(loop(rows_.taps, {.a = w.row, .y = -rows_.dilation}));
  problem.k.push(loop(columns_.taps, {.a = w.column, .x = -columns_.dilation}));
  problem.image = {{rows_.padding, rows_.stride, rows_.places, y.row},
                   {columns_.padding, columns_.stride, columns_.places, y.column}};
  return problem;
}

Contraction Convolution::weight_gradient(const ConstTensor& grad, const Tensor& out) const {
  const Strides x(x_);
  const Strides w(out);
  const Strides y(grad);
  Contraction problem = of_tensors(grad, x_, out);
  problem.batch.push(loop(
      groups_, {.a = outputs_ * y.channel, .b = inputs_ * x.channel, .out = outputs_ * w.first}));
  problem.m.push(loop(outputs_, {.a = y.channel, .out = w.first}));
  problem.n.push(loop(inputs_, {.b = x.channel, .out = w.channel}));
  problem.n.push(loop(rows_.taps, {.out = w.row, .y = rows_.dilation}));
  problem.n.push(loop(columns_.taps, {.out = w.column, .x = columns_.dilation}));
  problem.k.push(loop(x_.shape[0], {.a = y.first, .b = x.first}));
  problem.k.push(loop(rows_.places, {.a = y.row, .y = rows_.stride}));
  problem.k.push(loop(columns_.places, {.a = y.column, .x = columns_.stride}));
  problem.image = x_image();
  return problem;
}

void forward(const char* op, int rank, Executor exec, const ConstTensor& x,
             const ConstTensor& weight, const Tensor& out, const Conv2dOptions& options) {
  Call call(op, exec);
  const Convolution conv(call, rank, x, weight,
                         {options.stride, options.padding, options.dilation, options.groups});
  Arguments arguments(call);
  arguments.input("x", x);
  arguments.input("weight", weight);
  if (options.bias) arguments.input("bias", *options.bias, x.dtype, {weight.shape[0]});
  arguments.output("out", out, x.dtype, conv.result_shape());
  check_products(call, "out", out.shape, weight.shape[1] * conv.taps());
  contract(call, conv.forward(options.bias, out));
}

void sum_channels(Call& call, const ConstTensor& grad, const Tensor& out, Workspace& workspace) {
  // A sum's scratch may be 1% of its input, so a vast one goes a few channels at a time.
  constexpr Index most_bytes = Index{1} << 34;
  const Index channels = grad.shape[1];
  const Index count =
      greater<Index>(most_bytes / size_of(grad.dtype) / (grad.size() / channels), 1);
  for (Index first = 0; first < channels; first += count) {
    const ConstTensor some = ulpzero::slice(grad, 1, {first, first + count});
    const Tensor totals = ulpzero::slice(out, 0, {first, first + count});
    Tensor spread(totals.data, totals.dtype, some.shape, no_strides(some.rank()));
    spread.strides[1] = totals.strides[0];
    const RowProblem rows = make_row_problem({&some}, &spread, ~(1U << 1), &workspace);
    on_side<ReduceKernels>(call, [&](auto kernels) { kernels.sum(call, rows, false); });
  }
}

void backward(const char* op, int rank, Executor exec, const ConstTensor& grad,
              const ConstTensor& x, const ConstTensor& weight, const ConvGradients& out,
              const Conv2dGradientOptions& options) {
  Call call(op, exec);
  const Convolution conv(call, rank, x, weight, options);
  Arguments arguments(call);
  arguments.input("x", x);
  arguments.input("weight", weight);
  arguments.input("grad", grad, x.dtype, conv.result_shape());
  if (out.x) arguments.output("out.x", *out.x, x.dtype, x.shape);
  if (out.weight) arguments.output("out.weight", *out.weight, x.dtype, weight.shape);
  if (out.bias) arguments.output("out.bias", *out.bias, x.dtype, {weight.shape[0]});

  if (grad.size() == 0) {
    for (const std::optional<Tensor>& each : {out.x, out.weight, out.bias}) {
      if (each) run_fill(call, *each, 0);
    }
    return;
  }
  const Index channels = weight.shape[0];
  if (out.x) check_products(call, "out.x", x.shape, channels / options.groups * conv.taps());
  if (out.weight) check_products(call, "out.weight", weight.shape, grad.size() / channels);

  run_in_steps(call, 0, [&](Workspace& workspace) {
    const auto in_step = [&](Contraction problem) {
      problem.workspace = &workspace;
      return problem;
    };
    if (out.x) contract_over_gaps(call, in_step(conv.x_gradient(grad, *out.x)), weight, *out.x);
    if (out.weight) contract(call, in_step(conv.weight_gradient(grad, *out.weight)));
    if (out.bias) sum_channels(call, grad, *out.bias, workspace);
  });
}

}  // namespace

void conv2d(Executor exec, const ConstTensor& x, const ConstTensor& weight, const Tensor& out,
            const Conv2dOptions& options) {
  forward("conv2d", 4, exec, x, weight, out, options);
}

void conv2d_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                     const ConstTensor& weight, const ConvGradients& out,
                     const Conv2dGradientOptions& options) {
  backward("conv2d_gradient", 4, exec, grad, x, weight, out, options);
}

void conv1d(Executor exec, const ConstTensor& x, const ConstTensor& weight, const Tensor& out,
            const Conv1dOptions& options) {
  forward("conv1d", 3, exec, x, weight, out,
          {options.stride, options.padding, options.dilation, options.groups, options.bias});
}

void conv1d_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                     const ConstTensor& weight, const ConvGradients& out,
                     const Conv1dGradientOptions& options) {
  backward("conv1d_gradient", 3, exec, grad, x, weight, out,
           {options.stride, options.padding, options.dilation, options.groups});
}

}  // namespace ulpzero
