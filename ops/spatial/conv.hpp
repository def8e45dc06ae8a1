// Convolutions and their gradients, for floating types, with "dot" as in matmul.hpp. As in PyTorch,
// the filter is not flipped.
//
//   x       (N, C, H, W)            For channels last, pass permute_dims(x, {0, 3, 1, 2}).
//   weight  (O, C / groups, R, S)
//   bias    (O)
//   out     (N, O, P, Q)            P = (H + 2 padding - dilation (R - 1) - 1) / stride + 1
//
// Tap r of output row p lies on row y = p stride + r dilation - padding, and tap s of column q
// likewise on column z. Output channel o sees the input channels of its group alone, and c counts
// within that group. Padding is +0, and is multiplied like any other element, so an infinite weight
// gives NaN there. No call unfolds the image, and scratch stays under 256 MiB for tensors of up to
// 2^34 elements.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/spatial/size2d.hpp>

namespace ulpzero {

struct Conv2dOptions {
  Size2d stride = 1;
  Size2d padding = 0;  ///< On each side.
  Size2d dilation = 1;
  std::int64_t groups = 1;
  std::optional<ConstTensor> bias = {};
};

struct Conv2dGradientOptions {
  Size2d stride = 1;
  Size2d padding = 0;
  Size2d dilation = 1;
  std::int64_t groups = 1;
};

struct Conv1dOptions {
  std::int64_t stride = 1;
  std::int64_t padding = 0;
  std::int64_t dilation = 1;
  std::int64_t groups = 1;
  std::optional<ConstTensor> bias = {};
};

struct Conv1dGradientOptions {
  std::int64_t stride = 1;
  std::int64_t padding = 0;
  std::int64_t dilation = 1;
  std::int64_t groups = 1;
};

/// Where a convolution's gradients go. Those left out are not computed.
struct ConvGradients {
  std::optional<Tensor> x = {};
  std::optional<Tensor> weight = {};
  std::optional<Tensor> bias = {};
};

/// out[n, o, p, q] = dot(weight[o, c, r, s] * x[n, c, y, z]) + bias[o], over (c, r, s) in C order.
ULPZERO_API void conv2d(Executor exec, const ConstTensor& x, const ConstTensor& weight,
                        const Tensor& out, const Conv2dOptions& options = {});

/// `grad` has the shape of conv2d's `out`. Each sum is in C order:
///   out.x[n, c, y, z] = dot(weight[o, c, r, s] * grad[n, o, p, q]) over the group's (o, r, s),
///     with +0 for grad where no (p, q) puts that tap on (y, z);
///   out.weight[o, c, r, s] = dot(grad[n, o, p, q] * x[n, c, y, z]) over (n, p, q);
///   out.bias[o] = the sum tree of grad[n, o, p, q] over (n, p, q).
ULPZERO_API void conv2d_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                 const ConstTensor& weight, const ConvGradients& out,
                                 const Conv2dGradientOptions& options = {});

/// conv2d of images one row high: x is (N, C, W), weight (O, C / groups, S) and out (N, O, Q).
ULPZERO_API void conv1d(Executor exec, const ConstTensor& x, const ConstTensor& weight,
                        const Tensor& out, const Conv1dOptions& options = {});

ULPZERO_API void conv1d_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                 const ConstTensor& weight, const ConvGradients& out,
                                 const Conv1dGradientOptions& options = {});

}  // namespace ulpzero
