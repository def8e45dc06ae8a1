// Sums that are rounded once, and so depend on no order of their terms.
//
// Inputs have one floating type, and `out` has it too. `out` has the shape of the first input
// without the reduced axes, or with extent 1 there under `keepdims`. The other inputs broadcast to
// the first one's shape. The exact sum of the terms is rounded to nearest, ties to even. A NaN
// term, or infinities of both signs, give the canonical NaN. A sum of exactly zero is -0 if it has
// terms and all are -0, and otherwise +0.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct ExactSumOptions {
  Axes axis = {};
  bool keepdims = false;
  /// Bools. Where it is false there is no term, whatever the inputs hold.
  std::optional<ConstTensor> mask = {};
  std::optional<ConstTensor> weights = {};
};

/// The terms are x, or the unrounded products weights * x.
ULPZERO_API void exact_sum(Executor exec, const ConstTensor& x, const Tensor& out,
                           const ExactSumOptions& options = {});

/// The terms are the unrounded products a * b. With weights, weights * a is first rounded to
/// double, which changes it only if the type is float64, and takes the place of a.
ULPZERO_API void exact_dot(Executor exec, const ConstTensor& a, const ConstTensor& b,
                           const Tensor& out, const ExactSumOptions& options = {});

}  // namespace ulpzero
