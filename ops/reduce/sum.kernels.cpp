#include <ulpzero/ops/reduce/accumulate.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct Sum : Accumulate<T, Add> {
  using Values = Lanes<Compute<T>>;
  Index divisor;  ///< 0 for a plain sum.

  ULPZERO_KERNEL Values settle(Pass<0> /*pass*/, const Values& total,
                               const Values* /*stats*/) const {
    if constexpr (!std::is_integral_v<T>) {
      if (divisor != 0) return total / static_cast<Compute<T>>(divisor);
    }
    return total;
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::sum(Call& call, const RowProblem& rows, bool mean) {
  with_type(rows.dtype, [&](auto type) {
    run_rows(call, rows, Sum<TypeIn<decltype(type)>>{{}, mean ? rows.reduced.iterations() : 0});
  });
}

}  // namespace ulpzero::detail
