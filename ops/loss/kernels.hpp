#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/loss/reduction.hpp>
#include <ulpzero/ops/schedules/elementwise_problem.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

/// The tensors of a labelled PerRow. The scores are at their first class; `nll_gradient` has its
/// output in their place.
enum LabelledOperand : int { of_scores, of_labels, of_loss, of_grad, labelled_operands };

/// What all rows of a loss against labels share.
struct Classes {
  DType dtype = DType::float32;  ///< Of the scores.
  Index count = 0;
  Index stride = 0;  ///< In the scores.
  Index ignore_index = 0;
  RowTensor weight;
  Index weight_stride = 0;
  double smoothing = 0;
  bool smoothed = false;

  // Totals in scratch, of the compute type, or null.
  const void* label_weight = nullptr;  ///< tree(w[y]), for a mean.
  const void* class_weight = nullptr;  ///< tree(w), for smoothing with weights.
  Alarm alarm = {};
};

template <Side>
struct LossKernels {
  /// Raises the alarm at the first bad label of the one row, and stores tree(w[y]) in `total`.
  static void weigh_labels(Call& call, const RowProblem& labels, const Classes& classes,
                           void* total);
  /// Stores the sum of the one row, over `divisor` unless that is null.
  static void total(Call& call, const RowProblem& terms, RowTensor out, const void* divisor,
                    Alarm unless);

  static void nll(const Call& call, const PerRow& per_row, const Classes& classes);
  /// Writes only at the labels.
  static void nll_gradient(const Call& call, const PerRow& per_row, const Classes& classes);

  /// The inputs are the logits and, for smoothing with weights, those. The output is the gradient.
  static void cross_entropy(Call& call, const RowProblem& rows, const PerRow& per_row,
                            const Classes& classes);

  static void squared_errors(const Call& call, const ElementwiseProblem& problem);
  /// A divisor of 0 stands for none.
  static void total_squared_error(Call& call, const RowProblem& rows, Index divisor);
  /// The inputs are grad, x and the target.
  static void squared_error_gradient(const Call& call, const ElementwiseProblem& problem,
                                     Index divisor);
};

inline void check_reduction(const Call& call, LossReduction reduction) {
  if (reduction > LossReduction::mean) {
    call.fail(ErrorKind::value, "reduction has the unknown value ", static_cast<int>(reduction));
  }
}

}  // namespace ulpzero::detail
