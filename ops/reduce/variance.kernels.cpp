#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/reduce/programs.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::detail {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::variance(Call& call, const RowProblem& rows, double correction,
                                        bool root) {
  with_floating(rows.dtype, [&](auto type) {
    run_rows(call, rows,
             Variance<TypeIn<decltype(type)>>{{}, rows.reduced.iterations(), correction, root});
  });
}

}  // namespace ulpzero::detail
