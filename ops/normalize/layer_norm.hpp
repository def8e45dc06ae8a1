// Layer and RMS normalization over some axes, and their gradients, for floating types.
//
// A row is the n elements along `.axis`, flattened in C order, and "tree" is the sum tree of
// docs/numerics.md. Steps are rounded to the compute type, double for float64 and float otherwise,
// unless they are said to be in double; [v] is a double rounded to the compute type.
//
// `weight`, `bias` and their gradients have x's type and the extents of the normalized axes. An
// absent weight is 1, and an absent bias -0. `mean` and `inverse_std` have the compute type, and
// x's shape with those axes left out or cut to 1.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/normalize/norm_gradients.hpp>

namespace ulpzero {

struct LayerNormOptions {
  Axes axis = -1;
  double eps = 1e-5;
  std::optional<ConstTensor> weight = {};
  std::optional<ConstTensor> bias = {};
  std::optional<Tensor> mean = {};         ///< Gets [m], for the gradient.
  std::optional<Tensor> inverse_std = {};  ///< Gets [r].
};

struct RmsNormOptions {
  Axes axis = -1;
  std::optional<double> eps = {};  ///< By default, the compute type's epsilon.
  std::optional<ConstTensor> weight = {};
  std::optional<ConstTensor> bias = {};
  std::optional<Tensor> inverse_std = {};  ///< Gets [r], for the gradient.
};

struct LayerNormGradientOptions {
  Axes axis = -1;
  std::optional<ConstTensor> weight = {};
};

/// In double: m = tree(x) / n; d = x - m; r = 1 / sqrt(tree(d * d) / n + eps). Then
/// out = fma(fma(x - [m], [r], [([m] - m) * r]), weight, bias), and may be exactly x.
/// So a large mean cancels nothing, and only the squares of float64 input can overflow.
ULPZERO_API void layer_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                            const LayerNormOptions& options = {});

/// In double: r = 1 / sqrt(tree(x * x) / n + eps). Then out = fma(x * [r], weight, bias), and may
/// be exactly x.
ULPZERO_API void rms_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                          const RmsNormOptions& options = {});

/// With h = (x - mean) * inverse_std and g = grad * weight:
///   out.x = fma(h, -tree(g * h) / n, g - tree(g) / n) * inverse_std, over each row;
///   out.weight = tree(grad * h) and out.bias = tree(grad), over the rows in C order.
ULPZERO_API void layer_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                     const ConstTensor& mean, const ConstTensor& inverse_std,
                                     const NormGradients& out,
                                     const LayerNormGradientOptions& options = {});

/// The same, with +0 for the mean and for tree(g) / n.
ULPZERO_API void rms_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                   const ConstTensor& inverse_std, const NormGradients& out,
                                   const LayerNormGradientOptions& options = {});

}  // namespace ulpzero
