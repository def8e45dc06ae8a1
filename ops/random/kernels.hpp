#pragma once

#include <cstdint>

#include <ulpzero/ops/random/random.hpp>
#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

/// The last input of each problem is the element's number. Floating parameters are the bits of
/// values in the compute type, since no arithmetic may happen in the caller's floating-point mode.
template <Side>
struct RandomKernels {
  static void uniform(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                      std::uint64_t low, std::uint64_t width, std::uint64_t highest);
  static void normal(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                     std::uint64_t mean, std::uint64_t deviation);
  static void integers(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                       std::uint64_t low, std::uint64_t count);
  /// `threshold` is at most 2^32.
  static void bernoulli(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                        std::uint64_t threshold);
  static void dropout(const Call& call, const ElementwiseProblem& problem, const Draw& draw,
                      std::uint64_t threshold, std::uint64_t scale);
};

}  // namespace ulpzero::detail
