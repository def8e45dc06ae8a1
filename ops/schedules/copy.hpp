// Copies and fills, for operators that have made their checks.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

template <Side>
struct CopyKernels {
  static void copy(const Call& call, const ElementwiseProblem& problem, Alarm unless);
};

/// x broadcasts to the shape of `out`.
inline void run_copy(const Call& call, const ConstTensor& x, const Tensor& out) {
  on_side<CopyKernels>(call, [&](auto kernels) {
    kernels.copy(call, ElementwiseProblem(out).read(x).bitwise(), {});
  });
}

/// Gives each element these bits, unless `unless` is set and raised.
inline void run_fill(const Call& call, const Tensor& out, std::uint64_t bits, Alarm unless = {}) {
  on_side<CopyKernels>(call, [&](auto kernels) {
    kernels.copy(call, ElementwiseProblem(out).constant(out.dtype, bits).bitwise(), unless);
  });
}

}  // namespace ulpzero::detail
