#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/ops/normalize/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// A NaN reaches the sum whether or not it wins the maximum. The sign of a zero maximum is in doubt
/// only if the row holds both zeros, and then neither result can be a zero.
template <class T, bool logarithmic, class C = Compute<T>>
struct Softmax : RowProgram<T, T, Largest<C>, Add<C>> {
  static constexpr bool per_element = true;
  using Values = Lanes<C>;

  ULPZERO_KERNEL static Values term(Pass<0> /*pass*/, const Values& x, const Values* /*stats*/) {
    return x;
  }
  ULPZERO_KERNEL static Values settle(Pass<0> /*pass*/, const Values& max,
                                      const Values* /*stats*/) {
    return max;
  }

  ULPZERO_KERNEL static Values term(Pass<1> /*pass*/, Values& x, const Values* stats) {
    const Values shifted = x - stats[0];
    // Where the maximum passed a NaN by, this may be positive, but the row is NaN anyway.
    const Values power = exp_nonpositive(shifted);
    x = logarithmic ? shifted : power;
    return power;
  }
  ULPZERO_KERNEL static Values settle(Pass<1> /*pass*/, const Values& sum,
                                      const Values* /*stats*/) {
    return logarithmic ? math::log(sum) : Values(1) / sum;
  }

  ULPZERO_KERNEL static auto result(const Values& x, const Values* stats) {
    // The row is NaN throughout or nowhere, so one comparison serves it all.
    return encode<T>(logarithmic ? x - stats[1] : x * stats[1], is_nan(stats[1]));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SoftmaxKernels<this_side>::softmax(Call& call, const RowProblem& rows, bool logarithmic) {
  with_floating(rows.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (logarithmic) return run_rows(call, rows, Softmax<T, true>{});
    run_rows(call, rows, Softmax<T, false>{});
  });
}

}  // namespace ulpzero::detail
