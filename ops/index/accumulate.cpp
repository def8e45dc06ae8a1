#include <ulpzero/ops/index/accumulate.hpp>

#include <ulpzero/ops/index/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero::detail {
namespace {

bool has_terms(const BinSums& problem) { return problem.bins.size() > 0 && problem.out.size() > 0; }

Accumulation as_accumulation(const BinSums& problem) {
  return {.selection = line_up(problem.out, problem.bins, problem.weights, 0),
          .source = problem.weights.data,
          .out = problem.out,
          .old = Accumulation::Old::cleared,
          .drops = true};
}

}  // namespace

Index bin_sums_scratch(const Call& call, const BinSums& problem) {
  Index bytes = 0;
  if (!has_terms(problem)) return bytes;
  on_side<ScatterKernels>(
      call, [&](auto kernels) { bytes = kernels.scratch_bytes(call, as_accumulation(problem)); });
  return bytes;
}

void run_bin_sums(Call& call, const BinSums& problem, std::byte* scratch) {
  if (!has_terms(problem)) return run_fill(call, problem.out, 0, problem.unless);
  on_side<ScatterKernels>(call, [&](auto kernels) {
    kernels.accumulate(call, as_accumulation(problem), scratch, problem.unless);
  });
}

}  // namespace ulpzero::detail
