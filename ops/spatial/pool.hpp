// Pooling and its gradients, for floating types, with PyTorch's meanings.
//
//   x     (N, C, H, W) or (C, H, W)   For channels last, pass permute_dims(x, {0, 3, 1, 2}).
//   out   (N, C, P, Q) or (C, P, Q)   P = (H + 2 padding - dilation (size - 1) - 1) / stride + 1
//
// The window of output row p has the rows p stride - padding + r dilation, for r below the kernel's
// size, and likewise for columns. `ceil_mode` rounds P's division up, unless the last window would
// then start past the image. The padding is at most half the kernel's size.
//
// Below, w is the part of a window that lies in the image, in C order, and "tree" is the sum tree
// of docs/numerics.md. Every step is rounded to the compute type, double for float64 and float
// otherwise, and the result once more to the output's.
//
// A gradient takes `grad` in the shape of the forward `out`, and writes one in the shape of x. Each
// of its elements is a tree over the windows that hold that element, in C order; +0 if none does.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/spatial/size2d.hpp>

namespace ulpzero {

struct MaxPoolOptions {
  Size2d kernel_size = 0;
  std::optional<Size2d> stride = {};  ///< By default, `kernel_size`.
  Size2d padding = 0;                 ///< On each side.
  Size2d dilation = 1;
  bool ceil_mode = false;
  std::optional<Tensor> indices = {};  ///< int32 or int64, in the shape of `out`.
};

struct MaxPoolGradientOptions {
  Size2d kernel_size = 0;
  std::optional<Size2d> stride = {};
  Size2d padding = 0;
  Size2d dilation = 1;
  bool ceil_mode = false;
};

struct AvgPoolOptions {
  Size2d kernel_size = 0;
  std::optional<Size2d> stride = {};
  Size2d padding = 0;
  bool ceil_mode = false;
  bool count_include_pad = true;
};

/// max(w): NaN propagates and -0 is below +0. `indices` gets row * W + column of argmax(w): the
/// first NaN, else the first extreme, with -0 equal to +0. A dilated window that misses the image
/// gives -inf and -1.
ULPZERO_API void max_pool2d(Executor exec, const ConstTensor& x, const Tensor& out,
                            const MaxPoolOptions& options);

/// A window's term is its `grad` if its index names the element, and +0 otherwise. An index that
/// `max_pool2d` cannot give for its window throws from this call and leaves `out` unchanged, so the
/// call waits for that check, though not for the rest of its work.
ULPZERO_API void max_pool2d_gradient(Executor exec, const ConstTensor& grad,
                                     const ConstTensor& indices, const Tensor& out,
                                     const MaxPoolGradientOptions& options);

/// tree(w) / n, where n counts w and, with `count_include_pad`, the window's part of the padding.
ULPZERO_API void avg_pool2d(Executor exec, const ConstTensor& x, const Tensor& out,
                            const AvgPoolOptions& options);

/// A window's term is grad / n.
ULPZERO_API void avg_pool2d_gradient(Executor exec, const ConstTensor& grad, const Tensor& out,
                                     const AvgPoolOptions& options);

/// mean(w), with P and Q taken from `out`. The window of output row p has the rows from
/// floor(p H / P) up to, and without, ceil((p + 1) H / P).
ULPZERO_API void adaptive_avg_pool2d(Executor exec, const ConstTensor& x, const Tensor& out);

/// A window's term is grad / n, where n counts w.
ULPZERO_API void adaptive_avg_pool2d_gradient(Executor exec, const ConstTensor& grad,
                                              const Tensor& out);

}  // namespace ulpzero
