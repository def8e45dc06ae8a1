#include <ulpzero/ops/reduce/accumulate.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct Dot : Accumulate<T, Add> {
  static constexpr int inputs = 2;

  ULPZERO_KERNEL static Lanes<Compute<T>> read(const Lanes<Word<T>>* words) {
    return decode<T>(words[0]) * decode<T>(words[1]);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::vecdot(Call& call, const RowProblem& rows) {
  with_type(rows.dtype, [&](auto type) { run_rows(call, rows, Dot<TypeIn<decltype(type)>>{}); });
}

}  // namespace ulpzero::detail
