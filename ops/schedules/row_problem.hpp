#pragma once

#include <initializer_list>

#include <ulpzero/core/loops.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The operands of a RowProblem's loops.
enum RowOperand : int { row_number = 0, row_output = 1, row_input = 2 };

/// Rows to be folded: `kept` runs over the rows and `reduced` along each, in its logical order.
/// There is at least one element.
struct RowProblem {
  Loops kept;
  Loops reduced;
  DType dtype = DType::float32;  ///< Of the inputs.
  const void* in[2] = {};
  void* out = nullptr;
};

/// Bit i of `reduced` says that axis i is reduced. All tensors have the rank of the first input,
/// and no strides but theirs are read, so an output with one value for each row has stride 0 on
/// the reduced axes.
RowProblem make_row_problem(std::initializer_list<const ConstTensor*> inputs, const Tensor& out,
                            unsigned reduced);

}  // namespace ulpzero::detail
