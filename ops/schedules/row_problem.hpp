#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The operands of a RowProblem's loops.
enum RowOperand : int { row_number = 0, row_output = 1, row_input = 2 };

/// The scratch of a call that runs several problems in turn: see `run_in_steps`.
struct Workspace {
  std::byte* own = nullptr;   ///< The operator's, which lasts from step to step.
  std::byte* rows = nullptr;  ///< For each problem in its turn.
  Index rows_bytes = 0;

  [[nodiscard]] bool measuring() const { return rows == nullptr; }
};

/// Calls steps(workspace) twice, so that all scratch is leased before the first write. The first
/// time, problems that are given the workspace only say what they need.
template <class Steps>
void run_in_steps(Call& call, Index own_bytes, const Steps& steps) {
  Workspace workspace;
  steps(workspace);
  const Index own = round_up(own_bytes, 64);
  workspace.own = call.lease(own + workspace.rows_bytes);
  workspace.rows = workspace.own + own;
  steps(workspace);
}

/// Rows to be folded: `kept` runs over the rows and `reduced` along each, in its logical order.
/// There is at least one element.
struct RowProblem {
  Loops kept;
  Loops reduced;
  DType dtype = DType::float32;  ///< Of the first input.
  const void* in[max_operands - row_input] = {};
  void* out = nullptr;
  unsigned moved = 0;  ///< Bit i is set if there is a tensor for operand i.
  Workspace* workspace = nullptr;

  [[nodiscard]] bool has(int operand) const { return ((moved >> operand) & 1U) != 0; }
};

/// Bit i of `reduced` says that axis i is reduced. All tensors have the rank of the first input,
/// and no strides but theirs are read, so an output with one value for each row has stride 0 on
/// the reduced axes. A tensor that the program can do without may be null.
RowProblem make_row_problem(std::initializer_list<const ConstTensor*> inputs, const Tensor* out,
                            unsigned reduced, Workspace* workspace = nullptr);

inline constexpr unsigned all_axes = ~0U;

/// The strides that repeat one element.
inline Dims no_strides(int rank) {
  Dims strides;
  for (int axis = 0; axis < rank; ++axis) strides.push_back(0);
  return strides;
}

template <class T>
const T* or_null(const std::optional<T>& tensor) {
  return tensor ? &*tensor : nullptr;
}

/// Where a tensor's elements start. The data of one that is left out is null.
struct RowTensor {
  void* data = nullptr;
  DType dtype = DType::float32;
};

/// Tensors with one element for each row, which a program's `begin` and `end` read and write.
struct PerRow {
  Loops rows;  ///< In C order.
  RowTensor tensors[max_operands];

  /// Each tensor has at least the axes of `shape`, and any more are not looked at.
  PerRow(const Dims& shape, std::initializer_list<std::optional<ConstTensor>> given);
};

}  // namespace ulpzero::detail
