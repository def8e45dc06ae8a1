#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

template <Side>
struct MovementKernels {
  static void convert(const Call& call, const ElementwiseProblem& problem);
  /// The input is a position. `start` and `step` are the bits of doubles, or of int64s.
  static void arange(const Call& call, const ElementwiseProblem& problem, std::uint64_t start,
                     std::uint64_t step);
  /// Keeps the first input where the second, a position, is not above 0.
  static void mask(const Call& call, const ElementwiseProblem& problem);
};

}  // namespace ulpzero::detail
