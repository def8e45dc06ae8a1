#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/ops/normalize/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, bool logarithmic, class C = Compute<T>>
struct SoftmaxGradient : RowProgram<T, T, Add<C>> {
  static constexpr int inputs = 2;
  static constexpr bool per_element = true;
  using Values = Lanes<C>;

  struct Item {
    Values grad;
    Values y;
  };

  ULPZERO_KERNEL static Item read(const Lanes<Word<T>>* words) {
    return {decode<T>(words[0]), decode<T>(words[1])};
  }
  ULPZERO_KERNEL static Values term(Pass<0> /*pass*/, const Item& item, const Values* /*stats*/) {
    return logarithmic ? item.grad : item.grad * item.y;
  }
  ULPZERO_KERNEL static auto result(const Item& item, const Values* stats) {
    return encode<T>(logarithmic ? item.grad - math::exp(item.y) * stats[0]
                                 : item.y * (item.grad - stats[0]));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void SoftmaxKernels<this_side>::gradient(Call& call, const RowProblem& rows, bool logarithmic) {
  with_floating(rows.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    if (logarithmic) return run_rows(call, rows, SoftmaxGradient<T, true>{});
    run_rows(call, rows, SoftmaxGradient<T, false>{});
  });
}

}  // namespace ulpzero::detail
