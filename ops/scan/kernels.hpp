#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/scan_problem.hpp>

namespace ulpzero::detail {

enum class Running { sum, prod, max, min };

template <Side>
struct ScanKernels {
  static void scan(Call& call, const ScanProblem& problem, Running what);
};

}  // namespace ulpzero::detail
