#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// A NaN reaches the sum whether or not it wins the maximum, and adding the logarithm drops the
/// sign of a zero maximum.
template <class T, class C = Compute<T>>
struct LogSumExp : RowProgram<T, T, Largest<C>, Add<C>> {
  using Values = Lanes<C>;

  ULPZERO_KERNEL static Values term(Pass<0> /*pass*/, const Values& x, const Values* /*stats*/) {
    return x;
  }
  ULPZERO_KERNEL static Values settle(Pass<0> /*pass*/, const Values& max,
                                      const Values* /*stats*/) {
    return select(math::abs(max) < Ieee<C>::infinity, max, Values(0));
  }

  ULPZERO_KERNEL static Values term(Pass<1> /*pass*/, const Values& x, const Values* stats) {
    return math::exp(x - stats[0]);
  }
  ULPZERO_KERNEL static Values settle(Pass<1> /*pass*/, const Values& sum, const Values* stats) {
    return stats[0] + math::log(sum);
  }

  ULPZERO_KERNEL static auto result(const Values* stats) { return encode<T>(stats[1]); }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::logsumexp(Call& call, const RowProblem& rows) {
  with_floating(rows.dtype,
                [&](auto type) { run_rows(call, rows, LogSumExp<TypeIn<decltype(type)>>{}); });
}

}  // namespace ulpzero::detail
