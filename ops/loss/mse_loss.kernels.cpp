#include <ulpzero/ops/loss/kernels.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class V>
ULPZERO_KERNEL V squared_error(const V& x, const V& target) {
  const V difference = x - target;
  return difference * difference;
}

template <class C>
struct SquaredErrors : ElementwiseProgram<C, C, C> {
  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values([](const Lanes<C>& x, const Lanes<C>& target) { return squared_error(x, target); },
               strips...);
  }
};

template <class T, class C = Compute<T>>
struct TotalSquaredError : RowProgram<T, T, Add<C>> {
  static constexpr int inputs = 2;
  using Values = Lanes<C>;
  Index divisor;

  ULPZERO_KERNEL static Values read(const Lanes<Word<T>>* words) {
    return squared_error(decode<T>(words[0]), decode<T>(words[1]));
  }
  ULPZERO_KERNEL static Values term(Pass<0> /*pass*/, const Values& square,
                                    const Values* /*stats*/) {
    return square;
  }
  ULPZERO_KERNEL auto result(const Values* stats) const {
    return encode<T>(divisor != 0 ? stats[0] / static_cast<C>(divisor) : stats[0]);
  }
};

template <class C>
struct SquaredErrorGradient : ElementwiseProgram<C, C, C, C> {
  Index divisor;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto n = static_cast<C>(greater<Index>(divisor, 1));
    for_values(
        [&](const Lanes<C>& grad, const Lanes<C>& x, const Lanes<C>& target) {
          const Lanes<C> upstream = grad / n;
          return (x - target) * (upstream + upstream);
        },
        strips...);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void LossKernels<this_side>::squared_errors(const Call& call, const ElementwiseProblem& problem) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    run_elementwise(call, problem, SquaredErrors<TypeIn<decltype(type)>>{});
  });
}

template <>
void LossKernels<this_side>::total_squared_error(Call& call, const RowProblem& rows,
                                                 Index divisor) {
  with_floating(rows.dtype, [&](auto type) {
    run_rows(call, rows, TotalSquaredError<TypeIn<decltype(type)>>{{}, divisor});
  });
}

template <>
void LossKernels<this_side>::squared_error_gradient(const Call& call,
                                                    const ElementwiseProblem& problem,
                                                    Index divisor) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    run_elementwise(call, problem, SquaredErrorGradient<TypeIn<decltype(type)>>{{}, divisor});
  });
}

}  // namespace ulpzero::detail
