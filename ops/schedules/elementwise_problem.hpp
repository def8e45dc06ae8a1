// One output, and the inputs that each of its elements is computed from.
#pragma once

#include <cstdint>

#include <ulpzero/backends/access.hpp>
#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

class ElementwiseProblem {
 public:
  static constexpr int max_operands = 5;

  explicit ElementwiseProblem(const Tensor& out);

  // Each of these adds the next input.

  /// x must broadcast to the output's shape.
  ElementwiseProblem& read(const ConstTensor& x);
  ElementwiseProblem& constant(DType dtype, std::uint64_t bits);
  /// `first` plus the sum of an element's indices times `strides`.
  ElementwiseProblem& position(std::uint64_t first, const Dims& strides);

  /// Says that all operands have one type and that each output bit depends on the input bits in its
  /// place alone, so that narrow elements can move as words.
  ElementwiseProblem& bitwise();

  /// Of the output, which is operand 0, or of an input.
  [[nodiscard]] DType dtype(int operand) const { return operands_[operand].dtype; }

 private:
  friend class ElementwisePlanner;

  struct Operand {
    OperandKind kind;
    DType dtype;
    std::uint64_t base;
    Index stride[max_rank];
  };

  Operand& add(OperandKind kind, DType dtype, std::uint64_t base);

  Dims shape_;
  Operand operands_[max_operands];
  int count_ = 0;
  bool bitwise_ = false;
};

/// Takes the launches of a problem, one by one.
class ElementwiseLauncher {
 public:
  /// The kernel's own, which the planner fills in before each launch.
  virtual Access* operands() = 0;
  virtual void launch(std::uint32_t iterations) = 0;

 protected:
  ~ElementwiseLauncher() = default;
};

/// Orders the loops by the output's strides, tiles them where an input is transposed, and cuts them
/// into launches that 31 bits can index.
void plan_elementwise(const Call& call, const ElementwiseProblem& problem, int pack,
                      ElementwiseLauncher& launcher);

}  // namespace ulpzero::detail
