#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

using Wide = Lanes<double>;

template <class T>
struct PlainNorm : RowProgram<T, T, Add<double>> {
  using Values = Lanes<Compute<T>>;
  int ord;

  /// Every order is a product of two factors, so that the loop over a tile has no branch.
  ULPZERO_KERNEL Wide term(Pass<0> /*pass*/, const Values& x, const Wide* /*stats*/) const {
    const Values nonzero = select(x != Compute<T>{0}, Values(1), Values(0));
    const Wide size = convert<double>(select(Lanes<int>(ord) == 0, nonzero, math::abs(x)));
    return size * select(Lanes<int>(ord) == 2, size, Wide(1));
  }
  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(ord == 2 ? math::sqrt(stats[0]) : stats[0]);
  }
};

template <class T>
struct PowerNorm : RowProgram<T, T, Add<double>> {
  static constexpr bool tuned = false;
  double ord;

  ULPZERO_KERNEL Wide term(Pass<0> /*pass*/, const Lanes<Compute<T>>& x,
                           const Wide* /*stats*/) const {
    return math::exp(math::log(math::abs(convert<double>(x))) * ord);
  }
  ULPZERO_KERNEL auto result(const Wide* stats) const {
    return encode<T>(math::exp(math::log(stats[0]) / ord));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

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
