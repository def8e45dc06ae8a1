// Batch normalization and its gradients, for floating types, in the notation of layer_norm.hpp.
//
// A row is one channel of `.axis`: its n elements along all other axes, in C order. Every tensor
// but x, `grad`, `out` and `out.x` holds one value for each channel, in x's type or in the compute
// type; `mean` and `inverse_std` of training always have the compute type.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/normalize/norm_gradients.hpp>

namespace ulpzero {

struct BatchNormOptions {
  int axis = 1;
  double eps = 1e-5;
  std::optional<ConstTensor> weight = {};
  std::optional<ConstTensor> bias = {};
  std::optional<Tensor> mean = {};         ///< Gets [m], for the gradient.
  std::optional<Tensor> inverse_std = {};  ///< Gets [r].
  std::optional<Tensor> running_mean = {};
  std::optional<Tensor> running_var = {};
  double momentum = 0.1;
};

struct BatchNormInferenceOptions {
  int axis = 1;
  double eps = 1e-5;
  std::optional<ConstTensor> weight = {};
  std::optional<ConstTensor> bias = {};
};

struct BatchNormGradientOptions {
  int axis = 1;
  double eps = 1e-5;  ///< Only the gradient of inference needs it.
  std::optional<ConstTensor> weight = {};
};

/// Training. In double: m and r as in `layer_norm`, and s = r * weight. Then
/// out = fma(x - [m], [s], [([m] - m) * s + bias]), and may be exactly x.
/// A running statistic becomes (1 - momentum) * old + momentum * new, in double, where new is m or
/// tree(d * d) / (n - 1). An empty batch leaves them alone; `running_var` with n = 1 is an error.
ULPZERO_API void batch_norm(Executor exec, const ConstTensor& x, const Tensor& out,
                            const BatchNormOptions& options = {});

/// The same `out`, with m = mean and r = 1 / sqrt(var + eps) in double.
ULPZERO_API void batch_norm_inference(Executor exec, const ConstTensor& x, const ConstTensor& mean,
                                      const ConstTensor& var, const Tensor& out,
                                      const BatchNormInferenceOptions& options = {});

/// With h = (x - mean) * inverse_std: out.bias = b = tree(grad); out.weight = w = tree(grad * h);
/// out.x = fma(h, -w / n, grad - b / n) * (inverse_std * weight).
ULPZERO_API void batch_norm_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                     const ConstTensor& mean, const ConstTensor& inverse_std,
                                     const NormGradients& out,
                                     const BatchNormGradientOptions& options = {});

/// The same with [r] of `batch_norm_inference` for inverse_std, but out.x = grad * ([r] * weight).
ULPZERO_API void batch_norm_inference_gradient(Executor exec, const ConstTensor& grad,
                                               const ConstTensor& x, const ConstTensor& mean,
                                               const ConstTensor& var, const NormGradients& out,
                                               const BatchNormGradientOptions& options = {});

}  // namespace ulpzero
