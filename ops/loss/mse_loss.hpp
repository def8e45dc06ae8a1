// The squared error, for floating types. All tensors have one type, and `target` has x's shape.
// Every step is rounded to the compute type, and the result once more to the output's.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/loss/reduction.hpp>

namespace ulpzero {

struct MseLossOptions {
  LossReduction reduction = LossReduction::mean;
};

/// d = x - target; the terms are d * d, and their mean is tree(d * d) / n. With no reduction, `out`
/// may be exactly an input.
ULPZERO_API void mse_loss(Executor exec, const ConstTensor& x, const ConstTensor& target,
                          const Tensor& out, const MseLossOptions& options = {});

/// (x - target) * (u + u), where u is `grad`, which has the loss's shape, over n for a mean. `out`
/// may be exactly an input. The gradient for `target` is this with x and `target` exchanged.
ULPZERO_API void mse_loss_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                                   const ConstTensor& target, const Tensor& out,
                                   const MseLossOptions& options = {});

}  // namespace ulpzero
