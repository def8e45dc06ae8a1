#include <ulpzero/ops/schedules/elementwise_problem.hpp>

#include <algorithm>

namespace ulpzero::detail {

ElementwiseProblem::ElementwiseProblem(const Tensor& out) : shape_(out.shape) { read(out); }

ElementwiseProblem::Operand& ElementwiseProblem::add(OperandKind kind, DType dtype,
                                                     std::uint64_t base) {
  return operands_[count_++] = {kind, dtype, base, {}};
}

ElementwiseProblem& ElementwiseProblem::read(const ConstTensor& x) {
  Operand& operand = add(OperandKind::memory, x.dtype, reinterpret_cast<std::uintptr_t>(x.data));
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (x.shape[axis] != 1) operand.stride[axis + shape_.size() - x.rank()] = x.strides[axis];
  }
  return *this;
}

ElementwiseProblem& ElementwiseProblem::constant(DType dtype, std::uint64_t bits) {
  add(OperandKind::constant, dtype, bits);
  return *this;
}

ElementwiseProblem& ElementwiseProblem::position(std::uint64_t first, const Dims& strides) {
  std::copy(strides.begin(), strides.end(), add(OperandKind::position, DType::int64, first).stride);
  return *this;
}

ElementwiseProblem& ElementwiseProblem::bitwise() {
  bitwise_ = true;
  return *this;
}

}  // namespace ulpzero::detail
