#include <ulpzero/ops/spatial/pool.hpp>

#include <cstdint>

#include <ulpzero/core/overlap.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/spatial/pool_kernels.hpp>
#include <ulpzero/ops/spatial/window.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// A single image becomes a batch of one.
template <class Of>
Of batched(const Of& tensor) {
  if (tensor.rank() == 4) return tensor;
  const Dims& shape = tensor.shape;
  const Dims& strides = tensor.strides;
  return {tensor.data,
          tensor.dtype,
          {1, shape[0], shape[1], shape[2]},
          {0, strides[0], strides[1], strides[2]}};
}

enum class Direction { forward, backward };

/// The steps of a call: its input and output, then `slide` or `adapt`, then `run`.
class Pooling {
 public:
  Pooling(const char* op, Executor exec, Direction direction, const ConstTensor& in,
          const Tensor& out)
      : call_(op, exec), gradient_(direction == Direction::backward), in_(in), out_(out) {
    check_input(call_, in_name(), in);
    check_floating(call_, in_name(), in);
    check_tensor(call_, "out", out);
    const char* const name = gradient_ ? "out" : "x";
    const Dims& shape = image_shape();
    check_rank(name, shape);
    problem_.y.image = shape[shape.size() - 2];
    problem_.x.image = shape[shape.size() - 1];
    if (problem_.y.image == 0 || problem_.x.image == 0) {
      call_.fail(ErrorKind::value, name, " has shape ", shape, ", so its images are empty");
    }
  }

  Pooling& slide(const MaxPoolGradientOptions& options) {
    const Size2d size = options.kernel_size;
    const Size2d stride = options.stride.value_or(size);
    slide(problem_.y, 2,
          {size.height, stride.height, options.padding.height, options.dilation.height,
           options.ceil_mode});
    slide(problem_.x, 1,
          {size.width, stride.width, options.padding.width, options.dilation.width,
           options.ceil_mode});
    if (size.height > max_size / size.width) {
      call_.fail(ErrorKind::value, "kernel_size ", Dims{size.height, size.width},
                 " overflows the limit of 2^60 elements");
    }
    return *this;
  }

  Pooling& slide(const AvgPoolOptions& options) {
    problem_.count_padding = options.count_include_pad;
    return slide(MaxPoolGradientOptions{options.kernel_size, options.stride, options.padding, 1,
                                        options.ceil_mode});
  }

  Pooling& adapt() {
    const Dims& shape = gradient_ ? in_.shape : out_.shape;
    check_rank(gradient_ ? "grad" : "out", shape);
    adapt(problem_.y, shape[shape.size() - 2]);
    adapt(problem_.x, shape[shape.size() - 1]);
    return *this;
  }

  void run(Pooled kind, const std::optional<ConstTensor>& indices = {}) {
    check_tensors(indices);
    if (out_.size() == 0) return;
    if (in_.size() == 0) return run_fill(call_, out_, 0);
    problem_.gradient = gradient_;
    problem_.from = batched(in_);
    problem_.to = batched(out_);
    if (indices) problem_.indices = batched(*indices);
    if (gradient_ && indices) return run_checked(*indices);
    on_side<PoolKernels>(call_, [&](auto kernels) {
      gradient_ ? kernels.gradient(call_, problem_, kind) : kernels.forward(call_, problem_, kind);
    });
  }

 private:
  [[nodiscard]] const Dims& image_shape() const { return gradient_ ? out_.shape : in_.shape; }
  [[nodiscard]] const char* in_name() const { return gradient_ ? "grad" : "x"; }

  void run_checked(const ConstTensor& indices) {
    problem_.alarm = call_.arm_alarm();
    PoolProblem windows = problem_;
    windows.gradient = false;
    windows.from = batched(indices);
    windows.to = Tensor(nullptr, indices.dtype, windows.from.shape);
    on_side<PoolKernels>(call_, [&](auto kernels) {
      kernels.check(call_, windows);
      call_.mark_alarm();
      kernels.gradient(call_, problem_, Pooled::max);
    });
    if (const std::optional<Index> position = call_.wait_for_alarm()) {
      const Index columns = problem_.x.windows;
      call_.fail(ErrorKind::index, "index ", read_index(call_, indices, *position), " at position ",
                 *position, " is outside window ",
                 Dims{*position / columns % problem_.y.windows, *position % columns},
                 " of an image of ", Dims{problem_.y.image, problem_.x.image});
    }
  }

  void check_rank(const char* name, const Dims& shape) const {
    if (shape.size() != 3 && shape.size() != 4) {
      call_.fail(ErrorKind::value, name, " has shape ", shape, " but must have rank 3 or 4");
    }
  }

  void slide(PoolAxis& axis, int from_end, const Window& window) const {
    const int number = image_shape().size() - from_end;
    axis.windows = check_window(call_, window, image_shape(), number);
    if (window.padding > window.taps / 2) {
      call_.fail(ErrorKind::value, "padding is ", window.padding, " along axis ", number,
                 ", which is more than half of the window's size, ", window.taps);
    }
    // A gradient multiplies two remainders of it.
    if (window.dilation > INT32_MAX) {
      call_.fail(ErrorKind::value, "dilation is ", window.dilation, " along axis ", number,
                 ", which overflows the limit of 2^31 - 1");
    }
    axis.size = window.taps;
    axis.stride = lesser(window.stride, max_size);  // Either leaves one window.
    axis.padding = window.padding;
    axis.dilation = window.dilation;
  }

  void adapt(PoolAxis& axis, Index windows) const {
    if (windows > max_size / axis.image) {
      call_.fail(ErrorKind::value, "the product of ", axis.image, " elements and ", windows,
                 " windows overflows the limit of 2^60");
    }
    axis.windows = windows;
    axis.adaptive = windows == 0 || axis.image % windows != 0;
    if (!axis.adaptive) axis.size = axis.stride = axis.image / windows;
  }

  void check_tensors(const std::optional<ConstTensor>& indices) const {
    Dims pooled = image_shape();
    pooled[pooled.size() - 2] = problem_.y.windows;
    pooled[pooled.size() - 1] = problem_.x.windows;
    if (indices) {
      check_indices(call_, "indices", *indices);
      if (indices->dtype == DType::int32 && problem_.y.image * problem_.x.image - 1 > INT32_MAX) {
        call_.fail(ErrorKind::type, "indices is int32, which cannot number an image of ",
                   Dims{problem_.y.image, problem_.x.image});
      }
    }
    Arguments arguments(call_);
    arguments.input(in_name(), in_);
    if (gradient_) check_shape(call_, "grad", in_, pooled);
    if (gradient_ && indices) arguments.input("indices", *indices, indices->dtype, pooled);
    arguments.output("out", out_, in_.dtype, gradient_ ? out_.shape : pooled);
    if (!gradient_ && indices) {
      const Tensor written(const_cast<void*>(indices->data), indices->dtype, indices->shape,
                           indices->strides);
      arguments.output("indices", written, indices->dtype, pooled);
    }
  }

  Call call_;
  bool gradient_;
  const ConstTensor& in_;
  const Tensor& out_;
  PoolProblem problem_;
};

}  // namespace

void max_pool2d(Executor exec, const ConstTensor& x, const Tensor& out,
                const MaxPoolOptions& options) {
  Pooling("max_pool2d", exec, Direction::forward, x, out)
      .slide(MaxPoolGradientOptions{options.kernel_size, options.stride, options.padding,
                                    options.dilation, options.ceil_mode})
      .run(Pooled::max, options.indices);
}

void max_pool2d_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& indices,
                         const Tensor& out, const MaxPoolGradientOptions& options) {
  Pooling("max_pool2d_gradient", exec, Direction::backward, grad, out)
      .slide(options)
      .run(Pooled::max, indices);
}

void avg_pool2d(Executor exec, const ConstTensor& x, const Tensor& out,
                const AvgPoolOptions& options) {
  Pooling("avg_pool2d", exec, Direction::forward, x, out).slide(options).run(Pooled::average);
}

void avg_pool2d_gradient(Executor exec, const ConstTensor& grad, const Tensor& out,
                         const AvgPoolOptions& options) {
  Pooling("avg_pool2d_gradient", exec, Direction::backward, grad, out)
      .slide(options)
      .run(Pooled::average);
}

void adaptive_avg_pool2d(Executor exec, const ConstTensor& x, const Tensor& out) {
  Pooling("adaptive_avg_pool2d", exec, Direction::forward, x, out).adapt().run(Pooled::average);
}

void adaptive_avg_pool2d_gradient(Executor exec, const ConstTensor& grad, const Tensor& out) {
  Pooling("adaptive_avg_pool2d_gradient", exec, Direction::backward, grad, out)
      .adapt()
      .run(Pooled::average);
}

}  // namespace ulpzero
