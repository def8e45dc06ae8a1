// Activations and their gradients, for floating types. See arithmetic.hpp for the common rules.
//
// The functions and slopes are those of core/math/, whose bounds docs/numerics.md gives. A gradient
// takes the forward input x or the forward output y, whichever is cheaper.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct GeluOptions {
  bool approximate = false;  ///< The form with tanh, in place of the normal distribution's Phi.
};

/// maximum(x, +0), for integers too.
ULPZERO_API void relu(Executor exec, const ConstTensor& x, const Tensor& out);
/// 1 / (1 + exp(-x))
ULPZERO_API void sigmoid(Executor exec, const ConstTensor& x, const Tensor& out);
/// x * sigmoid(x)
ULPZERO_API void silu(Executor exec, const ConstTensor& x, const Tensor& out);
/// x * Phi(x), or x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2
ULPZERO_API void gelu(Executor exec, const ConstTensor& x, const Tensor& out,
                      const GeluOptions& options = {});

/// +0 where x <= 0, and grad elsewhere. The forward output serves as x too.
ULPZERO_API void relu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                               const Tensor& out);
/// grad * (y * (1 - y))
ULPZERO_API void sigmoid_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                                  const Tensor& out);
/// grad * fma(-y, y, 1)
ULPZERO_API void tanh_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                               const Tensor& out);
/// grad * silu_slope(x)
ULPZERO_API void silu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                               const Tensor& out);
/// grad * gelu_slope(x), or grad * gelu_tanh_slope(x)
ULPZERO_API void gelu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                               const Tensor& out, const GeluOptions& options = {});

}  // namespace ulpzero
