// Softmax along one axis, for floating types.
//
// All tensors of a call have one shape and type, and the output may be exactly one of the inputs.
// "tree" is the sum tree of docs/numerics.md. Every operation in a formula is rounded to the
// compute type, double for float64 and float otherwise, and the result once more to the output's
// type.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct SoftmaxOptions {
  int axis = -1;
};

/// e = exp(x - max(x)); e * (1 / tree(e)). A row that holds NaN or +inf, or only -inf, gives NaNs.
ULPZERO_API void softmax(Executor exec, const ConstTensor& x, const Tensor& out,
                         const SoftmaxOptions& options = {});

/// d = x - max(x); d - log(tree(exp(d))).
ULPZERO_API void log_softmax(Executor exec, const ConstTensor& x, const Tensor& out,
                             const SoftmaxOptions& options = {});

/// y * (grad - tree(grad * y)), where y is the output of `softmax`.
ULPZERO_API void softmax_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                                  const Tensor& out, const SoftmaxOptions& options = {});

/// grad - exp(y) * tree(grad), where y is the output of `log_softmax`.
ULPZERO_API void log_softmax_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                                      const Tensor& out, const SoftmaxOptions& options = {});

}  // namespace ulpzero
