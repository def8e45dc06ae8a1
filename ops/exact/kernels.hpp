#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/exact_accumulator.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

/// The operands of an ExactProblem's loops.
enum ExactOperand : int { exact_a, exact_weights, exact_b, exact_mask, exact_inputs };

/// `kept` runs over the rows in C order, and `reduced` along each in any order.
struct ExactProblem {
  Loops kept;
  Loops reduced;
  DType dtype = DType::float32;
  const void* in[exact_inputs] = {};
  bool has[exact_inputs] = {};
};

/// Neighbouring rows and their accumulators.
struct ExactRows {
  Index first;
  Index count;
  ExactAccumulator* sums;
};

template <Side>
struct ExactKernels {
  /// Adds the terms of rows that are not empty to sums that are.
  static void accumulate(const Call& call, const ExactProblem& problem, const ExactRows& rows);
  /// Operand 0 of `places` gives each row's place in `out`.
  static void round(const Call& call, const ExactRows& rows, const Loops& places, void* out,
                    DType dtype);
};

}  // namespace ulpzero::detail
