#include <cstdint>

#include <ulpzero/ops/spatial/pool_schedule.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// The largest value so far. A maximum is negative only if all its terms are, which settles the
/// sign of a zero with one instruction a term.
template <class Form>
struct Peak {
  using C = Compute<typename Form::T>;
  using Values = typename Form::Values;

  Values value = Values(-Ieee<C>::infinity);
  Values sign = value;

  ULPZERO_KERNEL void note_sign(const Values& term) {
    const auto both = [](const auto& a, const auto& b) {
      return reinterpret<C>(reinterpret<Word<C>>(a) & reinterpret<Word<C>>(b));
    };
    sign = zip_values(both, sign, term);
  }

  [[nodiscard]] ULPZERO_KERNEL Values result() const {
    return zip_values([](const auto& a, const auto& b) { return math::copysign(a, b); }, value,
                      sign);
  }
};

template <class Form>
struct Max : PoolProgram<Form> {
  using PoolProgram<Form>::PoolProgram;
  using I = typename Form::I;
  static constexpr int batch = shapes::Pooling::batch(Form::width);

  ULPZERO_KERNEL void operator()(const PoolItem<Form>& item) const {
    Peak<Form> peak;
    const auto fetch = [&](I y, I x) { return this->words_at(item, y, x); };
    item.template in_batches<batch>(fetch, [&](const auto& fetched, I /*left*/) {
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        const auto term = Form::decoded(fetched[i]);
        peak.note_sign(term);
        peak.value = zip_values([](const auto& a, const auto& b) { return larger_or_nan(a, b); },
                                peak.value, term);
      }
    });
    item.store_values(this->to, peak.result());
  }
};

template <class Form>
struct MaxAndIndex : IndexedProgram<Form> {
  using IndexedProgram<Form>::IndexedProgram;
  using I = typename Form::I;
  using Positions = PackOf<I, Form::width>;
  static constexpr int batch = shapes::Pooling::batch(Form::width);

  ULPZERO_KERNEL void operator()(const PoolItem<Form>& item) const {
    Peak<Form> peak;
    Positions positions(item.terms() > 0 ? item.rows.first * this->line + item.columns.first : -1);
    const auto fetch = [&](I y, I x) {
      return Pair<typename Form::Words, I>{this->words_at(item, y, x), y * this->line + x};
    };
    const auto choose = [](const auto& term, const auto& best, const auto& won, const auto& kept) {
      return select(term <= best || is_nan(best), kept, won);
    };
    item.template in_batches<batch>(fetch, [&](const auto& fetched, I /*left*/) {
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        const auto term = Form::decoded(fetched[i].first);
        peak.note_sign(term);
        positions = zip_values(choose, term, peak.value, Positions(fetched[i].second), positions);
        peak.value = zip_values(choose, term, peak.value, term, peak.value);
      }
    });
    item.store_values(this->to, peak.result());
    this->wide ? store_as<std::int64_t>(item, positions) : store_as<std::int32_t>(item, positions);
  }

  template <class S>
  ULPZERO_KERNEL void store_as(const PoolItem<Form>& item, const Positions& positions) const {
    const auto bits = [](const auto& position) {
      return reinterpret<Word<S>>(convert<S>(position));
    };
    item.template store<Word<S>>(this->indices, zip_values(bits, positions));
  }
};

template <class Form>
struct Average : AveragingProgram<Form> {
  using AveragingProgram<Form>::AveragingProgram;
  using I = typename Form::I;

  template <class Item>
  ULPZERO_KERNEL void operator()(const Item& item) const {
    const auto total = item.template sum<shapes::Pooling::batch(Form::width)>(
        [&](I y, I x) { return Form::decoded(this->words_at(item, y, x)); });
    item.store_values(this->to, this->divided(total, item.at[PoolPlan::y], item.at[PoolPlan::x]));
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void PoolKernels<this_side>::forward(Call& call, const PoolProblem& problem, Pooled kind) {
  if (pool_as_rows(call, problem, kind, shapes::Pooling::whole_image, shapes::Pooling::long_window))
    return;
  if (kind == Pooled::average) return run_pool<Average>(call, problem);
  problem.indices ? run_pool<MaxAndIndex>(call, problem) : run_pool<Max>(call, problem);
}

}  // namespace ulpzero::detail
