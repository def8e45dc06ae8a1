// How the arguments of the operators that take indices line up, and what is said of a bad index.
#pragma once

#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The operands of a Selection's loops.
enum SelectionOperand : int { in_taken = 0, in_table = 1, in_indices = 2 };

/// How a table, indices into it, and what they take from it or put into it line up.
struct Selection {
  DType dtype;
  const void* indices;
  bool wide_indices;
  Index length;  ///< Of the table's indexed axis.
  Index stride;
  /// The loops along which the indices change. Those that also move through the table pick one of
  /// its *lines*. The others are in C order.
  Loops positions;
  Loops columns;  ///< The rest, along which an index stands for a whole row.
};

/// A Selection's loops, by whether they stay on one line of the table.
struct TableLines {
  Loop along;
  Loops across;  ///< Each column counts as a line.
};

/// Absent if several loops run along a line, which never happens after `line_up_along`.
std::optional<TableLines> lines_of(const Selection& selection);

/// The table's shape, with the shape of the indices in place of the axis.
Dims taken_shape(const Call& call, const Dims& table, const Dims& indices, int axis);

/// The loops of the indices alone, in C order.
Selection line_up(const ConstTensor& indices, Index length);

/// For `taken` of `taken_shape`. There is at least one index, and the table is not empty.
Selection line_up(const ConstTensor& table, const ConstTensor& indices, const ConstTensor& taken,
                  int axis);

/// For indices of the shape of `taken`, which is not empty, each into its own line of the table.
Selection line_up_along(const ConstTensor& table, const ConstTensor& indices,
                        const ConstTensor& taken, int axis);

/// Waits for the kernels that check `indices`, and throws if they raised the alarm. `axis` is
/// negative if the indices are not yet meant for one.
void await_check(Call& call, const ConstTensor& indices, int axis, Index length);

/// For when there is nothing to move: checks the indices all the same.
void check_only(Call& call, const ConstTensor& indices, int axis, Index length);

}  // namespace ulpzero::detail
