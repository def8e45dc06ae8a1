#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/reduce/programs.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::detail {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::plain_norm(Call& call, const RowProblem& rows, int ord) {
  with_floating(rows.dtype, [&](auto type) {
    run_rows(call, rows, PlainNorm<TypeIn<decltype(type)>>{{}, ord});
  });
}

template <>
void ReduceKernels<this_side>::power_norm(Call& call, const RowProblem& rows, double ord) {
  with_floating(rows.dtype, [&](auto type) {
    run_rows(call, rows, PowerNorm<TypeIn<decltype(type)>>{{}, ord});
  });
}

}  // namespace ulpzero::detail
