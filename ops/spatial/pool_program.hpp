// What the programs of pool_schedule.hpp are written with.
#pragma once

#include <type_traits>

#include <ulpzero/backends/pooling.hpp>
#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/spatial/pool_kernels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// How a lane takes its planes. A width of 1 serves any problem; the others count in 32 bits.
template <class Stored, int width_, bool packed_>
struct PoolForm {
  using T = Stored;
  static constexpr int width = width_;
  static constexpr bool packed = packed_;
  static constexpr int levels = width == 1 ? 60 : shapes::Pooling::levels;

  using I = std::conditional_t<width == 1, Index, int>;
  using Bits = Unsigned<sizeof(T)>;
  using Values = PackOf<Compute<T>, width>;
  using Words = PackOf<Word<T>, width>;

  ULPZERO_KERNEL static Values decoded(const Words& words) {
    return zip_values([](const auto& word) { return decode<T>(word); }, words);
  }
};

template <class I>
struct PoolTensor {
  void* data;
  Index other;
  I across;
  I y;
  I x;
};

/// One place in a lane's planes, and the places of `from` that it reaches.
template <class Form>
struct PoolItem {
  using I = typename Form::I;
  using Values = typename Form::Values;
  static constexpr int width = Form::width;

  I at[PoolPlan::axes];
  int repeated;         ///< So many of the planes belong to the lane before.
  int present = width;  ///< And only so many exist.
  Progression<I> rows;
  Progression<I> columns;
  I row_step;
  I column_step;

  [[nodiscard]] ULPZERO_KERNEL I terms() const { return rows.count * columns.count; }

  /// Of a place in the first of the planes.
  [[nodiscard]] ULPZERO_KERNEL Index offset(const PoolTensor<I>& tensor, I y, I x) const {
    return at[PoolPlan::other] * tensor.other + Index{at[PoolPlan::across]} * tensor.across +
           (y * tensor.y + x * tensor.x);
  }

  /// The bits at a place of a tensor whose elements move as S.
  template <class S>
  [[nodiscard]] ULPZERO_KERNEL PackOf<Word<S>, width> load(const PoolTensor<I>& tensor, I y,
                                                           I x) const {
    const S* const place = static_cast<const S*>(tensor.data) + offset(tensor, y, x);
    if constexpr (Form::packed) {
      return load_words<width>(place);
    } else {
      return make_pack<Word<S>, width>([&](int i) { return Word<S>{place[i * tensor.across]}; });
    }
  }

  /// Writes the item's own place.
  template <class S>
  ULPZERO_KERNEL void store(const PoolTensor<I>& tensor,
                            const PackOf<Word<S>, width>& words) const {
    S* const place =
        static_cast<S*>(tensor.data) + offset(tensor, at[PoolPlan::y], at[PoolPlan::x]);
    if constexpr (Form::packed) {
      store_words<width>(place, words);
    } else if (repeated == 0) [[likely]] {
      ULPZERO_UNROLL
      for (int i = 0; i < width; ++i) place[i * tensor.across] = static_cast<S>(value_in(words, i));
    } else {
      ULPZERO_IN_REGISTERS
      for (int i = 1; i < width; ++i) {
        if (i >= repeated) place[i * tensor.across] = static_cast<S>(value_in(words, i));
      }
    }
  }

  ULPZERO_KERNEL void store_values(const PoolTensor<I>& tensor, const Values& values) const {
    store<typename Form::Bits>(
        tensor, zip_values([](const auto& x) { return encode<typename Form::T>(x); }, values));
  }

  /// Calls use(fetched, left) with fetch(y, x) of each `batch` reached places, in C order. `left`
  /// counts those and the rest. Past the end the last is fetched again, which keeps branches from
  /// between loads.
  template <int batch, class Fetch, class Use>
  ULPZERO_KERNEL void in_batches(const Fetch& fetch, const Use& use) const {
    const I last_column = columns.first + (columns.count - 1) * column_step;
    I y = rows.first;
    I x = columns.first;
    ULPZERO_KEEP_LOOP
    for (I left = terms(); left > 0; left -= batch) {
      decltype(fetch(y, x)) fetched[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        fetched[i] = fetch(y, x);
        if (i + 1 < batch && i + 1 >= left) continue;
        if (x == last_column) y += row_step;
        x = x == last_column ? columns.first : x + column_step;
      }
      use(fetched, left);
    }
  }

  /// The sum tree over term(y, x) of the reached places.
  template <int batch, class Term>
  [[nodiscard]] ULPZERO_KERNEL Values sum(const Term& term) const {
    using Sum = Add<Compute<typename Form::T>>;
    Values total(0);
    Values waiting[Form::levels];  // The totals of whole subtrees, the largest first.
    int depth = 0;
    I done = 0;
    in_batches<batch>(term, [&](Values(&values)[batch], I left) {
      ULPZERO_UNROLL
      for (int i = 1; i < batch; ++i) {
        if (i >= left) values[i] = Values(Sum::identity);
      }
      total = tree<Sum, batch>(values);
      ULPZERO_KEEP_LOOP
      for (I n = left > batch ? ++done : 0; depth > 0; n >>= 1) {
        if ((n & 1) != 0) break;
        total = waiting[--depth] + total;
      }
      if (left > batch) waiting[depth++] = total;
    });
    return total;
  }
};

/// An item that reaches so many rows and columns, for which a sum needs no loop.
template <class Form, int row_count, int column_count>
struct SmallPoolItem : PoolItem<Form> {
  template <int /*batch*/, class Term>
  [[nodiscard]] ULPZERO_KERNEL typename Form::Values sum(const Term& term) const {
    return subtree<0, row_count * column_count>(term);
  }

 private:
  template <int first, int count, class Term>
  [[nodiscard]] ULPZERO_KERNEL typename Form::Values subtree(const Term& term) const {
    if constexpr (count == 1) {
      return term(this->rows.first + first / column_count * this->row_step,
                  this->columns.first + first % column_count * this->column_step);
    } else {
      constexpr int half = (1 << log2_of<count>) / 2;
      return subtree<first, half>(term) + subtree<first + half, count - half>(term);
    }
  }
};

/// The base of a program, which is made from the same arguments and called on each PoolItem.
template <class Form>
struct PoolProgram {
  using I = typename Form::I;

  static constexpr const char* phase = Form::packed      ? "packs"
                                       : Form::width > 1 ? "planes"
                                                         : "elements";

  static constexpr bool sums = false;    ///< If so, it takes a SmallPoolItem too.
  static constexpr bool checks = false;  ///< If so, it touches neither of these.

  PoolTensor<I> from;
  PoolTensor<I> to;

  PoolProgram() = default;
  PoolProgram(const PoolProblem& problem, const PoolPlan& plan)
      : from(tensor_of(problem.from.data, plan, PoolPlan::from)),
        to(tensor_of(problem.to.data, plan, PoolPlan::to)) {}

  static PoolTensor<I> tensor_of(const void* data, const PoolPlan& plan, PoolPlan::Operand which) {
    const Index* const stride = plan.stride[which];
    return {const_cast<void*>(data), stride[PoolPlan::other],
            static_cast<I>(stride[PoolPlan::across]), static_cast<I>(stride[PoolPlan::y]),
            static_cast<I>(stride[PoolPlan::x])};
  }

  [[nodiscard]] ULPZERO_KERNEL auto words_at(const PoolItem<Form>& item, I y, I x) const {
    return item.template load<typename Form::Bits>(from, y, x);
  }
};

/// The base of a program that writes or reads the indices of maxima.
template <class Form>
struct IndexedProgram : PoolProgram<Form> {
  using I = typename Form::I;

  PoolTensor<I> indices;
  I line;
  bool wide;

  IndexedProgram() = default;
  IndexedProgram(const PoolProblem& problem, const PoolPlan& plan)
      : PoolProgram<Form>(problem, plan),
        indices(this->tensor_of(problem.indices->data, plan, PoolPlan::indices)),
        line(static_cast<I>(problem.x.image)),
        wide(problem.indices->dtype == DType::int64) {}
};

/// The base of a program that divides by the size of a window.
template <class Form>
struct AveragingProgram : PoolProgram<Form> {
  using I = typename Form::I;
  using Values = typename Form::Values;
  static constexpr bool sums = true;

  Reacher<I> rows;
  Reacher<I> columns;

  AveragingProgram() = default;
  AveragingProgram(const PoolProblem& problem, const PoolPlan& plan)
      : PoolProgram<Form>(problem, plan),
        rows(problem.counted(problem.y)),
        columns(problem.counted(problem.x)) {}

  /// For the window at (y, x).
  [[nodiscard]] ULPZERO_KERNEL Values divided(const Values& values, I y, I x) const {
    const auto n =
        static_cast<Compute<typename Form::T>>(rows.range(y).count * columns.range(x).count);
    return zip_values([n](const auto& value) { return value / n; }, values);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
