#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

RowProblem make_row_problem(std::initializer_list<const ConstTensor*> inputs, const Tensor& out,
                            unsigned reduced) {
  const ConstTensor& first = **inputs.begin();
  RowProblem problem;
  problem.dtype = first.dtype;
  problem.out = out.data;
  int next = 0;
  for (const ConstTensor* input : inputs) problem.in[next++] = input->data;

  for (int axis = 0; axis < first.rank(); ++axis) {
    Loop loop{first.shape[axis]};
    loop.stride[row_output] = out.strides[axis];
    int operand = row_input;
    for (const ConstTensor* input : inputs) loop.stride[operand++] = input->strides[axis];
    (((reduced >> axis) & 1U) != 0 ? problem.reduced : problem.kept).push(loop);
  }
  return problem;
}

}  // namespace ulpzero::detail
