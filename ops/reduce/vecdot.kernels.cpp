#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/reduce/programs.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::detail {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::vecdot(Call& call, const RowProblem& rows) {
  with_type(rows.dtype, [&](auto type) { run_rows(call, rows, Dot<TypeIn<decltype(type)>>{}); });
}

}  // namespace ulpzero::detail
