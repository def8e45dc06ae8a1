// Losses against class labels, and their gradients, for floating types.
//
// The scores have shape (K) or (N, K, d...), for K classes, and `labels`, int32 or int64, has that
// shape without K. So has the loss, unless it is reduced, and `grad` has the loss's shape. All but
// the labels have one type. Every step is rounded to the compute type, double for float64 and float
// otherwise, and the result once more to the output's.
//
// Below, x is one row of K scores, y its label and w the class weights, all 1 if absent. A row
// labelled `ignore_index` has +0 for its loss, its w[y] and its gradient, whatever it holds. A mean
// is tree(losses) / tree(w[y]), and u is `grad`, over tree(w[y]) for a mean.
//
// Any other label outside [0, K) throws from this call and leaves every output unchanged, so these
// calls wait for their check of the labels, though not for the rest of their work.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/loss/reduction.hpp>

namespace ulpzero {

struct NllLossOptions {
  std::optional<ConstTensor> weight = {};  ///< Of shape (K).
  std::int64_t ignore_index = -100;
  LossReduction reduction = LossReduction::mean;
};

struct CrossEntropyOptions {
  std::optional<ConstTensor> weight = {};  ///< Of shape (K).
  std::int64_t ignore_index = -100;
  LossReduction reduction = LossReduction::mean;
  double label_smoothing = 0;  ///< In [0, 1].
};

/// A row's loss is w[y] * (0 - x[y]), for logarithms of probabilities x.
ULPZERO_API void nll_loss(Executor exec, const ConstTensor& x, const ConstTensor& labels,
                          const Tensor& out, const NllLossOptions& options = {});

/// 0 - w[y] * u at y, and +0 elsewhere. `out` has the shape of the scores.
ULPZERO_API void nll_loss_gradient(Executor exec, const ConstTensor& grad,
                                   const ConstTensor& labels, const Tensor& out,
                                   const NllLossOptions& options = {});

/// With d = x - (max(x) + 0), e = exp(d) and l = log(tree(e)), a row's loss is w[y] * (l - d[y]).
/// With smoothing it is a * (l - d[y]) + b * (tree(w) * l - tree(w * d)), where a = k * w[y], and
/// k = 1 - label_smoothing and b = label_smoothing / K are computed in double, and tree(w) is K if
/// there are no weights. A logit may be -inf; a row that holds NaN or +inf, or only -inf, gives
/// NaN.
ULPZERO_API void cross_entropy(Executor exec, const ConstTensor& logits, const ConstTensor& labels,
                               const Tensor& out, const CrossEntropyOptions& options = {});

/// fma(e, s, 0 - u * t), where s = u * (a + b * tree(w)) / tree(e), and t is b * w, plus a at y.
/// Without smoothing, both products with b are +0. If s is not finite the whole row is NaN. `out`
/// may be exactly `logits`.
ULPZERO_API void cross_entropy_gradient(Executor exec, const ConstTensor& grad,
                                        const ConstTensor& logits, const ConstTensor& labels,
                                        const Tensor& out, const CrossEntropyOptions& options = {});

/// Both of those, from one reading of the logits. An absent `grad` is 1.
ULPZERO_API void cross_entropy_with_gradient(Executor exec, const ConstTensor& logits,
                                             const ConstTensor& labels, const Tensor& loss,
                                             const Tensor& gradient,
                                             const CrossEntropyOptions& options = {},
                                             const std::optional<ConstTensor>& grad = {});

}  // namespace ulpzero
