// What layer, RMS and batch normalization share: they differ in which axes make a row, and in
// whether weights vary along rows or across them.
#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

enum class Statistics : std::uint8_t {
  mean_square,  ///< Of the row, about zero.
  moments,      ///< The row's mean and variance.
  given,        ///< A mean and a variance from the caller.
};

struct Normalization {
  Statistics statistics;
  double eps = 0;
  double momentum = 0;
};

template <Side>
struct NormKernels {
  /// The inputs are x, weight and bias. For each row: the saved mean and inverse_std, weight, bias,
  /// and the running or given mean and variance.
  static void forward(Call& call, const RowProblem& rows, const PerRow& per_row,
                      const Normalization& settings);

  /// The inputs are grad, x and weight. For each row: the mean, inverse_std or the given variance,
  /// weight, and the gradients of weight and bias, which are wanted if `row_gradients`.
  static void gradient(Call& call, const RowProblem& rows, const PerRow& per_row,
                       const Normalization& settings, bool row_gradients);

  /// A row is one place in all the norm's rows. The inputs are grad, x, inverse_std and the mean.
  /// For each row: the gradients of weight and bias.
  static void affine_gradient(Call& call, const RowProblem& columns, const PerRow& per_column);
};

}  // namespace ulpzero::detail
