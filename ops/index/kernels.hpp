#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The operands of a Selection's loops.
enum SelectionOperand : int { in_taken = 0, in_table = 1, in_indices = 2 };

/// How a table, indices into it, and what they take from it line up.
struct Selection {
  DType dtype;
  const void* indices;
  bool wide_indices;
  Index length;  ///< Of the table's indexed axis.
  Index stride;
  Loops positions;  ///< The axes of the indices, in C order.
  Loops columns;    ///< The table's other axes.
};

/// These call `mark_alarm`, and leave the waiting to their caller. There is at least one index.
template <Side>
struct TakeKernels {
  static void take(Call& call, const Selection& selection, const void* table, void* out);
  static void gradient(Call& call, const Selection& selection, const void* grad, const Tensor& out);
  /// For when there is nothing to move.
  static void check_only(Call& call, const Selection& selection);
};

}  // namespace ulpzero::detail
