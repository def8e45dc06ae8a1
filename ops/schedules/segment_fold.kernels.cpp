#include <ulpzero/ops/schedules/segment_fold.hpp>

#include <ulpzero/ops/schedules/segment_cells.hpp>
#include <ulpzero/ops/schedules/segment_extremes.hpp>
#include <ulpzero/ops/schedules/segment_launch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

Index segment_fold_scratch(const Call& call, const SegmentFoldProblem& problem) {
  Index bytes = 0;
  with_program(problem.dtype, problem.folding, [&]<class Program>(const Program& /*program*/) {
    if (shapes::interleaved && CellKernel<Program>::suits(problem)) return;
    bytes = SegmentLaunch<Program>(call, problem).scratch_bytes();
  });
  return bytes;
}

void fold_segments(const Call& call, const SegmentFoldProblem& problem, std::byte* scratch) {
  with_program(problem.dtype, problem.folding, [&]<class Program>(const Program& program) {
    if constexpr (shapes::interleaved) {
      if (CellKernel<Program>::suits(problem))
        return CellKernel<Program>::run(call, problem, program);
    }
    SegmentLaunch<Program>(call, problem).run(program, scratch);
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
