#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct Variance : RowProgram<T, T, Add<double>, Add<double>> {
  using Values = Lanes<Compute<T>>;
  using Wide = Lanes<double>;
  Index count;
  double correction;
  bool root;

  ULPZERO_KERNEL static Wide term(Pass<0> /*pass*/, Values& x, const Wide* /*stats*/) {
    const Wide wide = convert<double>(x);
    forget_derived(x);  // Widening it again costs less than holding a row of doubles.
    return wide;
  }
  ULPZERO_KERNEL Wide settle(Pass<0> /*pass*/, const Wide& sum, const Wide* /*stats*/) const {
    return sum / static_cast<double>(count);
  }

  ULPZERO_KERNEL static Wide term(Pass<1> /*pass*/, const Values& x, const Wide* stats) {
    const Wide deviation = convert<double>(x) - stats[0];
    return deviation * deviation;
  }
  ULPZERO_KERNEL Wide settle(Pass<1> /*pass*/, const Wide& squares, const Wide* /*stats*/) const {
    const double freedom = static_cast<double>(count) - correction;
    return squares / (freedom > 0 ? freedom : Ieee<double>::nan);
  }

  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(root ? math::sqrt(stats[1]) : stats[1]);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::variance(Call& call, const RowProblem& rows, double correction,
                                        bool root) {
  with_floating(rows.dtype, [&](auto type) {
    run_rows(call, rows,
             Variance<TypeIn<decltype(type)>>{{}, rows.reduced.iterations(), correction, root});
  });
}

}  // namespace ulpzero::detail
