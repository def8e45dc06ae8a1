// Most elements lie in one window or two, so gradients fetch their terms one at a time.
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/spatial/pool_schedule.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Form>
struct CheckIndices : IndexedProgram<Form> {
  using I = typename Form::I;
  static constexpr const char* phase = "check";
  static constexpr bool checks = true;

  Alarm alarm;

  CheckIndices() = default;
  CheckIndices(const PoolProblem& problem, const PoolPlan& plan)
      : IndexedProgram<Form>(problem, plan), alarm(problem.alarm) {}

  ULPZERO_KERNEL void operator()(const PoolItem<Form>& item) const {
    const int plane = this->wide ? first_bad<std::uint64_t>(item) : first_bad<std::uint32_t>(item);
    if (plane >= item.present) return;
    raise(alarm, item.offset(this->to, item.at[PoolPlan::y], item.at[PoolPlan::x]) +
                     plane * this->to.across);
  }

  template <class S>
  [[nodiscard]] ULPZERO_KERNEL int first_bad(PoolItem<Form> item) const {
    const auto indices =
        item.template load<S>(this->indices, item.at[PoolPlan::y], item.at[PoolPlan::x]);
    PackOf<S, Form::width> bad(1);
    const auto allow = [&](S first, S count) {
      const auto clear = [=](const auto& index, const auto& flag) {
        return select(index - first < count, std::decay_t<decltype(flag)>(0), flag);
      };
      bad = zip_values(clear, indices, bad);
    };
    if (item.terms() == 0) allow(~S{0}, 1);
    // Without dilation, a row of the window is one range of indices.
    I length = 1;
    if (item.column_step == 1 && item.columns.count > 0) {
      length = item.columns.count;
      item.columns.count = 1;
    }
    item.template in_batches<1>(
        [&](I y, I x) { return y * this->line + x; },
        [&](const I* first, I /*left*/) { allow(static_cast<S>(*first), static_cast<S>(length)); });
    int plane = Form::width;
    if constexpr (!shapes::interleaved && Form::width > 1) {
      if (all_zero(bad)) return plane;
    }
    ULPZERO_UNROLL
    for (int i = Form::width - 1; i >= 0; --i) plane = value_in(bad, i) != 0 ? i : plane;
    return plane;
  }
};

template <class Form>
struct MaxGradient : IndexedProgram<Form> {
  using IndexedProgram<Form>::IndexedProgram;
  using I = typename Form::I;
  using Values = typename Form::Values;
  static constexpr bool sums = true;

  template <class Item>
  ULPZERO_KERNEL void operator()(const Item& item) const {
    const auto term = [&](I y, I x) {
      const auto grad = this->words_at(item, y, x);
      return this->wide ? chosen<std::uint64_t>(item, y, x, grad)
                        : chosen<std::uint32_t>(item, y, x, grad);
    };
    item.store_values(this->to, item.template sum<1>(term));
  }

  template <class S>
  ULPZERO_KERNEL Values chosen(const PoolItem<Form>& item, I y, I x,
                               const typename Form::Words& grad) const {
    const I position = item.at[PoolPlan::y] * this->line + item.at[PoolPlan::x];
    const auto keep = [own = static_cast<S>(position)](const auto& index, const auto& word) {
      return select(index == own, word, std::decay_t<decltype(word)>(0));
    };
    return Form::decoded(zip_values(keep, item.template load<S>(this->indices, y, x), grad));
  }
};

template <class Form>
struct AverageGradient : AveragingProgram<Form> {
  using AveragingProgram<Form>::AveragingProgram;
  using I = typename Form::I;

  template <class Item>
  ULPZERO_KERNEL void operator()(const Item& item) const {
    const auto term = [&](I y, I x) {
      return this->divided(Form::decoded(this->words_at(item, y, x)), y, x);
    };
    item.store_values(this->to, item.template sum<1>(term));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void PoolKernels<this_side>::check(const Call& call, const PoolProblem& problem) {
  run_pool<CheckIndices, float>(call, problem);
}

template <>
void PoolKernels<this_side>::gradient(const Call& call, const PoolProblem& problem, Pooled kind) {
  kind == Pooled::max ? run_pool<MaxGradient>(call, problem)
                      : run_pool<AverageGradient>(call, problem);
}

}  // namespace ulpzero::detail
