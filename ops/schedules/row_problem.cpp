#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

RowProblem make_row_problem(std::initializer_list<const ConstTensor*> inputs, const Tensor* out,
                            unsigned reduced, Workspace* workspace) {
  const ConstTensor& first = **inputs.begin();
  RowProblem problem;
  problem.dtype = first.dtype;
  problem.workspace = workspace;

  const Dims* strides[max_operands] = {};
  if (out != nullptr) {
    problem.out = out->data;
    strides[row_output] = &out->strides;
    problem.moved |= 1U << row_output;
  }
  int operands = row_input;
  for (const ConstTensor* input : inputs) {
    if (input != nullptr) {
      problem.in[operands - row_input] = input->data;
      strides[operands] = &input->strides;
      problem.moved |= 1U << operands;
    }
    ++operands;
  }

  for (int axis = 0; axis < first.rank(); ++axis) {
    Loop loop{first.shape[axis]};
    for (int operand = row_output; operand < operands; ++operand) {
      if (strides[operand] != nullptr) loop.stride[operand] = (*strides[operand])[axis];
    }
    (((reduced >> axis) & 1U) != 0 ? problem.reduced : problem.kept).push(loop);
  }
  return problem;
}

PerRow::PerRow(const Dims& shape, std::initializer_list<std::optional<ConstTensor>> given) {
  Loop loops[max_rank];
  int operand = 0;
  for (const std::optional<ConstTensor>& tensor : given) {
    if (tensor && tensor->size() > 0) {
      tensors[operand] = {const_cast<void*>(tensor->data), tensor->dtype};
      for (int axis = 0; axis < shape.size(); ++axis) {
        loops[axis].stride[operand] = tensor->strides[axis];
      }
    }
    ++operand;
  }
  for (int axis = 0; axis < shape.size(); ++axis) {
    loops[axis].extent = shape[axis];
    rows.push(loops[axis]);
  }
  rows.merge();
}

}  // namespace ulpzero::detail
