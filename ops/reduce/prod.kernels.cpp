#include <ulpzero/ops/reduce/accumulate.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::prod(Call& call, const RowProblem& rows) {
  with_type(rows.dtype, [&](auto type) {
    run_rows(call, rows, Accumulate<TypeIn<decltype(type)>, Multiply>{});
  });
}

}  // namespace ulpzero::detail
