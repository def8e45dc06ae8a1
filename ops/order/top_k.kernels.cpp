// Rank the blocks of a row by their greatest keys, and of equal ones the earlier first. The first k
// blocks then hold every winner: each of them has an element that beats all of any later block.
// Ranking blocks is the same problem on a shorter row. So one reading builds a pyramid of maxima,
// and a step at each level, from the top down, looks at k blocks only, whatever the data.
#include <ulpzero/backends/sorting.hpp>
#include <ulpzero/ops/order/top_k_kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/select_few.hpp>
#include <ulpzero/ops/schedules/select_radix.hpp>
#include <ulpzero/ops/schedules/sort.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Level 0 is x. Each other is in scratch, and has the greatest key of each block of the one below.
struct Level {
  Index length;
  Index step;
  Index row_stride;  ///< These two only in scratch.
  Index offset;
};

template <class T>
class Pyramid {
 public:
  Pyramid(Call& call, const TopK& problem)
      : call_(call),
        problem_(problem),
        k_(problem.values.shape[problem.axis]),
        few_(are_few<T>(k_, problem.x.shape[problem.axis])),
        list_words_(few_ ? k_ : k_ + bound_words) {
    read_from(problem.x);
  }

  void select() {
    ScratchLayout layout;
    add_levels(layout);
    // With no level above it, a step that counts digits would gather all of x several times.
    const bool copies = !few_ && top_ == 0 && reads_across(rows_, levels_[0].step) &&
                        problem_.x.size() >= shapes::Transposed::elements;
    const Index copy_at = layout.add(copies ? problem_.x.size() * Index{sizeof(T)} : 0);
    const Index rows = rows_.iterations();
    // Each step reads the list that the last one wrote.
    const Index lists[2] = {layout.add(top_ > 1 ? rows * list_words_ * 8 : 0),
                            layout.add(top_ > 0 ? rows * list_words_ * 8 : 0)};
    const AxisSort order{.keys = problem_.values,
                         .axis = problem_.axis,
                         .descending = problem_.largest,
                         .sorted_keys = problem_.values,
                         .values = problem_.indices,
                         .sorted_values = problem_.indices};
    Index bytes = layout.bytes();
    if (!few_) {
      bytes += greater(radix(levels_[top_].length).scratch_bytes(),
                       top_ > 0 ? radix(k_ * block_length).scratch_bytes() : 0);
      bytes = greater(bytes, sort_scratch(call_, order));
    }
    scratch_ = call_.lease(bytes);

    if (copies) {
      const Dims& shape = problem_.x.shape;
      const Tensor dense(scratch_ + copy_at, problem_.x.dtype, shape,
                         strides_along(shape, problem_.axis));
      run_copy(call_, problem_.x, dense);
      read_from(dense);
    }
    for (int level = 0; level < top_; ++level) fold(level);
    const auto list = [&](int level) {
      return reinterpret_cast<Index*>(scratch_ + lists[level % 2]);
    };
    for (int level = top_; level >= 0; --level) {
      step(level, level == top_ ? nullptr : list(level + 1), list(level),
           scratch_ + layout.bytes());
    }
    if (!few_) run_sort(call_, order, scratch_);
  }

 private:
  using Sizes = shapes::Select;

  void read_from(const ConstTensor& x) {
    rows_ = {};
    for (int a = 0; a < x.rank(); ++a) {
      if (a == problem_.axis) continue;
      rows_.push(
          {x.shape[a], {x.strides[a], problem_.values.strides[a], problem_.indices.strides[a]}});
    }
    rows_.sort_by_stride(in_candidates);
    rows_.merge();
    levels_[0] = {x.shape[problem_.axis], x.strides[problem_.axis], 0, 0};
    x_ = static_cast<const T*>(x.data);
  }

  void add_levels(ScratchLayout& layout) {
    const Index rows = rows_.iterations();
    const bool across = reads_across(rows_, levels_[0].step);
    const Index shortest =
        Sizes::sparsity * block_length * greater<Index>(k_, Sizes::Few::kept / 2);
    const Index direct = few_ ? Sizes::Few::direct : Sizes::Radix::direct;
    for (Index length = levels_[0].length;
         length >= shortest && (length > direct || rows * length >= Sizes::worth_launches);) {
      length = divide_up(length, block_length);
      const Index pitch = round_up(length, Sizes::Few::kept);
      levels_[++top_] = {length, across ? rows : 1, across ? 1 : pitch,
                         layout.add(rows * pitch * Index{sizeof(T)})};
    }
  }

  [[nodiscard]] RadixSelection<T> radix(Index count) const {
    return {call_, rows_.iterations(), count};
  }

  [[nodiscard]] T* maxima(int level) const {
    return reinterpret_cast<T*>(scratch_ + levels_[level].offset);
  }

  [[nodiscard]] Candidates<T> candidates(int level, const Index* blocks) const {
    if (level > 0) return {maxima(level), levels_[level].length, levels_[level].step, {}, blocks};
    return {x_, levels_[0].length, levels_[0].step,
            SortKey<Word<T>>(problem_.x.dtype, !problem_.largest), blocks};
  }

  [[nodiscard]] Loops rows_at(int level) const {
    Loops rows = rows_;
    if (level > 0) space_evenly(rows, in_candidates, levels_[level].row_stride);
    return rows;
  }

  void fold(int level) const {
    const Candidates<T> from = candidates(level, nullptr);
    Loops rows;
    for (const Loop& loop : rows_at(level)) rows.push({loop.extent, {loop.stride[in_candidates]}});
    space_evenly(rows, 1, levels_[level + 1].row_stride);
    rows.merge();
    fold_blocks<Largest<Word<T>>>(call_, "maxima", rows,
                                  {from.length, {from.step, levels_[level + 1].step}}, from.data,
                                  maxima(level + 1), from.key);
  }

  void step(int level, const Index* blocks, Index* list, std::byte* spare) const {
    Loops rows = rows_at(level);
    space_evenly(rows, in_blocks, list_words_);
    Winners<T> winners{k_, nullptr, 0, {list, true}, 1};
    if (level > 0) {
      space_evenly(rows, in_values, 0);
      space_evenly(rows, in_positions, list_words_);
    } else {
      // The stride of an axis of one element may be anything.
      const auto along = [&](const Tensor& out) {
        return k_ == 1 ? 0 : out.strides[problem_.axis];
      };
      winners = {k_, static_cast<T*>(problem_.values.data), along(problem_.values),
                 index_array(problem_.indices), along(problem_.indices)};
    }
    rows.merge();
    const Candidates<T> from = candidates(level, blocks);
    if (few_) return select_few(call_, rows, from, winners);
    radix(from.count(k_)).run(call_, rows, from, winners, spare);
  }

  Call& call_;
  const TopK& problem_;
  Index k_;
  bool few_;  ///< All steps are of one kind, since each kind lists its winners in its own order.
  Index list_words_;
  const T* x_ = nullptr;
  Loops rows_;
  Level levels_[64 / log_block_length] = {};
  int top_ = 0;
  std::byte* scratch_ = nullptr;
};

/// Whether so much of each row is wanted that selecting it first would only add to the sort.
bool sorts_whole(Index k, Index length) {
  using Sizes = shapes::Select;
  return k == length || (k > Sizes::Few::kept * Sizes::Few::readings &&
                         k + Sizes::sorted_margin >= length / 2 && length <= Sizes::sorted_length);
}

void sort_whole(Call& call, const TopK& problem) {
  AxisSort all{problem.x, problem.axis, problem.largest, problem.values, problem.indices};
  if (problem.values.shape == problem.x.shape) {
    return run_sort(call, all, call.lease(sort_scratch(call, all)));
  }
  Tensor& values = all.sorted_keys.emplace(nullptr, problem.x.dtype, problem.x.shape);
  Tensor& indices = all.indices.emplace(nullptr, problem.indices.dtype, problem.x.shape);
  ScratchLayout layout;
  layout.add(values.size() * size_of(values.dtype));
  const Index indices_at = layout.add(indices.size() * size_of(indices.dtype));
  std::byte* const scratch = call.lease(layout.bytes() + sort_scratch(call, all));
  values.data = scratch;
  indices.data = scratch + indices_at;
  run_sort(call, all, scratch + layout.bytes());
  values.shape = indices.shape = problem.values.shape;
  run_copy(call, values, problem.values);
  run_copy(call, indices, problem.indices);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void TopKKernels<this_side>::select(Call& call, const TopK& problem) {
  if (sorts_whole(problem.values.shape[problem.axis], problem.x.shape[problem.axis])) {
    return sort_whole(call, problem);
  }
  with_width(problem.x.dtype,
             [&](auto type) { Pyramid<TypeIn<decltype(type)>>(call, problem).select(); });
}

}  // namespace ulpzero::detail
