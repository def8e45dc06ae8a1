// Most elements lie in one window or two, so these fetch their terms one at a time.
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/spatial/pool_schedule.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Form>
struct MaxGradient : IndexedProgram<Form> {
  using IndexedProgram<Form>::IndexedProgram;
  using I = typename Form::I;
  using Values = typename Form::Values;

  ULPZERO_KERNEL void operator()(const PoolItem<Form>& item) const {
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
    const auto own = static_cast<S>(item.at[PoolPlan::y] * this->line + item.at[PoolPlan::x]);
    const auto keep = [own](const auto& index, const auto& word) {
      return select(index == own, word, std::decay_t<decltype(word)>(0));
    };
    return Form::decoded(zip_values(keep, item.template load<S>(this->indices, y, x), grad));
  }
};

template <class Form>
struct AverageGradient : AveragingProgram<Form> {
  using AveragingProgram<Form>::AveragingProgram;
  using I = typename Form::I;

  ULPZERO_KERNEL void operator()(const PoolItem<Form>& item) const {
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
void PoolKernels<this_side>::gradient(const Call& call, const PoolProblem& problem, Pooled kind) {
  kind == Pooled::max ? run_pool<MaxGradient>(call, problem)
                      : run_pool<AverageGradient>(call, problem);
}

}  // namespace ulpzero::detail
