#pragma once

#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/ops/random/random.hpp>

namespace ulpzero::detail {

/// There is at least one class and one draw.
struct Categorical {
  enum Operand : int { in_weights, in_trees, in_out, operands };  ///< The trees are in scratch.

  DType dtype;
  const void* weights;
  Tensor out;
  Loops rows;  ///< In C order.
  Loop classes;
  Loop draws;
};

/// A row that cannot be drawn from.
struct BadRow {
  enum class Fault { weight, zero, overflow };

  Index row;
  Fault fault;
  Index from;  ///< A bad weight is at this class, or soon after it.
};

template <Side>
struct SamplingKernels {
  /// `out` is not empty.
  static void permute(Call& call, const Draw& draw, const Tensor& out, int axis);
  /// Waits for the check of the weights. If that finds a bad row, the first, nothing is drawn.
  static std::optional<BadRow> categorical(Call& call, const Draw& draw,
                                           const Categorical& problem);
};

}  // namespace ulpzero::detail
