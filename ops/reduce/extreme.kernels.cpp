#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/reduce/key_order.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, class Order = KeyOrder<T>>
struct ExtremeValue : RowProgram<T, T, Largest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Item = Lanes<Word<T>>;
  Order order;

  ULPZERO_KERNEL static Item read(const Item* words) { return words[0]; }
  ULPZERO_KERNEL Keys term(Pass<0> /*pass*/, const Item& word, const Keys* /*stats*/) const {
    return order.key(word);
  }
  ULPZERO_KERNEL auto result(const Keys* stats) const { return order.element(stats[0]); }
};

template <class T, class Order = KeyOrder<T>>
struct ExtremePosition : RowProgram<T, Index, FirstLargest<typename Order::Key>> {
  using Keys = typename Order::Keys;
  using Best = Lanes<Pair<typename Order::Key, Index>>;
  using Item = Lanes<Word<T>>;
  Order order;

  ULPZERO_KERNEL static Item read(const Item* words) { return words[0]; }
  ULPZERO_KERNEL Keys term(Pass<0> /*pass*/, const Item& word, const Best* /*stats*/) const {
    return order.key(word);
  }
  ULPZERO_KERNEL static auto result(const Best* stats) {
    return reinterpret<std::uint64_t>(stats[0].second);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) {
    run_rows(call, rows, ExtremeValue<TypeIn<decltype(type)>>{{}, {rows.dtype, which, false}});
  });
}

template <>
void ReduceKernels<this_side>::arg_extreme(Call& call, const RowProblem& rows, Extreme which) {
  with_width(rows.dtype, [&](auto type) {
    run_rows(call, rows, ExtremePosition<TypeIn<decltype(type)>>{{}, {rows.dtype, which, true}});
  });
}

}  // namespace ulpzero::detail
