#include <ulpzero/ops/schedules/sort.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/sort_rows.hpp>

namespace ulpzero::detail {
namespace {

/// Of a problem that is not empty.
SortRows rows_of(const AxisSort& problem) {
  const std::optional<ConstTensor> tensors[SortRows::operands] = {
      problem.keys, problem.values, problem.sorted_keys,
      problem.indices ? problem.indices : problem.sorted_values};
  const Dims& shape = problem.keys.shape;
  const Index length = shape[problem.axis];
  SortRows rows{problem.keys.dtype, problem.descending, problem.wide || length >= Index{1} << 32,
                length};
  rows.unless = problem.unless;

  Loop loops[max_rank];
  for (int operand = 0; operand < SortRows::operands; ++operand) {
    const std::optional<ConstTensor>& tensor = tensors[operand];
    if (!tensor) continue;
    const int width = size_of(tensor->dtype);
    // The stride of an axis of one element may be anything.
    rows.line[operand] = {static_cast<std::byte*>(const_cast<void*>(tensor->data)),
                          (length > 1 ? tensor->strides[problem.axis] : 1) * width, width};
    for (int a = 0; a < shape.size(); ++a) {
      if (a == problem.axis || shape[a] == 1) continue;
      loops[a].extent = shape[a];
      loops[a].stride[operand] = tensor->strides[a] * width;
    }
  }
  for (const Loop& loop : loops) rows.rows.push(loop);
  rows.rows.sort_by_stride(SortRows::keys_in);
  rows.rows.merge();
  return rows;
}

bool is_short(const Call& call, const SortRows& rows) {
  bool suits = false;
  on_side<ShortSortKernels>(call, [&](auto kernels) { suits = kernels.suits(call, rows); });
  return suits;
}

/// A long sort whose passes see dense rows. Operands whose elements are far apart would be gathered
/// or scattered one by one, and are copied instead, which moves whole lines of the cache.
class DenseSort {
 public:
  /// Without `scratch`, only for its size. Without `may_copy`, it takes the rows as they are.
  DenseSort(const Call& call, const AxisSort& problem, std::byte* scratch, bool may_copy)
      : call_(call), given_(problem), dense_(problem), scratch_(scratch), may_copy_(may_copy) {
    if (!problem.sorted_keys && is_scattered(problem.keys))
      dense_.sorted_keys = stand_in(problem.keys.dtype);
    redirect(0, problem.sorted_keys, dense_.sorted_keys);
    redirect(1, problem.indices, dense_.indices);
    redirect(1, problem.sorted_values, dense_.sorted_values);
    // A copy of an input goes to its output, and is sorted in place.
    if (is_scattered(problem.keys)) dense_.keys = *dense_.sorted_keys;
    if (problem.values && is_scattered(*problem.values)) dense_.values = dense_.sorted_values;
  }

  [[nodiscard]] Index scratch_bytes() const {
    Index bytes = 0;
    on_side<LongSortKernels>(call_,
                             [&](auto kernels) { bytes = kernels.scratch_bytes(call_, rows()); });
    return bytes_ + bytes;
  }

  void run() const {
    if (is_scattered(given_.keys)) copy(given_.keys, *dense_.sorted_keys);
    if (given_.values && is_scattered(*given_.values)) copy(*given_.values, *dense_.sorted_values);
    on_side<LongSortKernels>(call_,
                             [&](auto kernels) { kernels.sort(call_, rows(), scratch_ + bytes_); });
    for (const auto output :
         {&AxisSort::sorted_keys, &AxisSort::indices, &AxisSort::sorted_values}) {
      if (given_.*output && is_scattered(*(given_.*output)))
        copy(*(dense_.*output), *(given_.*output));
    }
  }

 private:
  [[nodiscard]] bool is_scattered(const ConstTensor& x) const {
    bool scattered = false;
    on_side<LongSortKernels>(call_, [&](auto kernels) {
      scattered = may_copy_ && kernels.transposes(x.strides[given_.axis], x.size());
    });
    return scattered;
  }

  void copy(const ConstTensor& from, const Tensor& to) const {
    on_side<CopyKernels>(call_, [&](auto kernels) {
      kernels.copy(call_, ElementwiseProblem(to).read(from).bitwise(), given_.unless);
    });
  }

  [[nodiscard]] SortRows rows() const {
    SortRows rows = rows_of(dense_);
    std::ranges::copy(spare_, rows.spare);
    return rows;
  }

  /// In scratch, with the axis innermost.
  Tensor stand_in(DType dtype) {
    const Dims& shape = given_.keys.shape;
    const Tensor dense(scratch_ != nullptr ? scratch_ + bytes_ : nullptr, dtype, shape,
                       strides_along(shape, given_.axis));
    bytes_ += round_up(dense.size() * size_of(dtype), 64);
    return dense;
  }

  /// Until the end, nothing is in a scattered output that is still needed. So if it has no gaps,
  /// the passes may use its memory.
  void redirect(int which, const std::optional<Tensor>& out, std::optional<Tensor>& dense) {
    if (!out || !is_scattered(*out)) return;
    dense = stand_in(out->dtype);
    Index lowest = 0;
    Index span = 1;
    for (int a = 0; a < out->rank(); ++a) {
      const Index reach = out->strides[a] * (out->shape[a] - 1);
      lowest += lesser<Index>(reach, 0);
      span += std::abs(reach);
    }
    if (span != out->size()) return;
    const int width = size_of(out->dtype);
    auto* const data = static_cast<std::byte*>(out->data);
    spare_[which] = {data != nullptr ? data + lowest * width : nullptr, width, width};
  }

  const Call& call_;
  const AxisSort& given_;
  AxisSort dense_;
  std::byte* scratch_;
  bool may_copy_;
  Index bytes_ = 0;
  Line spare_[2] = {};
};

/// The most scratch that a sort may take.
Index budget_of(const AxisSort& problem) {
  const std::optional<Tensor>& beside = problem.indices ? problem.indices : problem.sorted_values;
  const Index bytes =
      problem.keys.size() * (size_of(problem.keys.dtype) + (beside ? size_of(beside->dtype) : 0));
  return bytes + bytes / 10;
}

/// The rows that a slice of another axis has.
AxisSort part_of(AxisSort problem, int axis, const Slice& range) {
  problem.keys = ulpzero::slice(problem.keys, axis, range);
  if (problem.values) problem.values = ulpzero::slice(*problem.values, axis, range);
  for (auto* const out : {&problem.sorted_keys, &problem.indices, &problem.sorted_values}) {
    if (*out) *out = ulpzero::slice(**out, axis, range);
  }
  return problem;
}

/// Calls use(sort) for parts of a long sort, which it halves until their copies fit the budget.
template <class Use>
void for_parts(const Call& call, const AxisSort& problem, std::byte* scratch, Index budget,
               const Use& use) {
  if (DenseSort(call, problem, nullptr, true).scratch_bytes() <= budget)
    return use(DenseSort(call, problem, scratch, true));
  const ConstTensor& keys = problem.keys;
  int outer = -1;
  for (int a = 0; a < keys.rank(); ++a) {
    if (a == problem.axis || keys.shape[a] == 1) continue;
    if (outer < 0 || std::abs(keys.strides[a]) > std::abs(keys.strides[outer])) outer = a;
  }
  if (outer < 0) return use(DenseSort(call, problem, scratch, false));
  const Index half = keys.shape[outer] / 2;
  for_parts(call, part_of(problem, outer, {.stop = half}), scratch, budget, use);
  for_parts(call, part_of(problem, outer, {.start = half}), scratch, budget, use);
}

}  // namespace

Dims strides_along(const Dims& shape, int axis) {
  Dims strides = shape;
  Index stride = shape[axis];
  for (int a = shape.size() - 1; a >= 0; --a)
    strides[a] = a == axis ? 1 : std::exchange(stride, stride * shape[a]);
  return strides;
}

Index sort_scratch(const Call& call, const AxisSort& problem) {
  if (problem.keys.size() == 0 || is_short(call, rows_of(problem))) return 0;
  Index bytes = 0;
  for_parts(call, problem, nullptr, budget_of(problem),
            [&](const DenseSort& part) { bytes = greater(bytes, part.scratch_bytes()); });
  return bytes;
}

void run_sort(const Call& call, const AxisSort& problem, std::byte* scratch) {
  if (problem.keys.size() == 0) return;
  const SortRows rows = rows_of(problem);
  if (is_short(call, rows))
    return on_side<ShortSortKernels>(call, [&](auto kernels) { kernels.sort(call, rows); });
  for_parts(call, problem, scratch, budget_of(problem), [](const DenseSort& part) { part.run(); });
}

}  // namespace ulpzero::detail
