#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/reduce/programs.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::detail {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) {
    run_rows(call, rows, ExtremeValue<TypeIn<decltype(type)>>{{}, {rows.dtype, which, false}});
  });
}

template <>
void ReduceKernels<this_side>::arg_extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) {
    run_rows(call, rows, ExtremePosition<TypeIn<decltype(type)>>{{}, {rows.dtype, which, true}});
  });
}

}  // namespace ulpzero::detail
