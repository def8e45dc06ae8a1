#include <ulpzero/ops/schedules/sort.hpp>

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

}  // namespace

Index sort_scratch(const Call& call, const AxisSort& problem) {
  if (problem.keys.size() == 0) return 0;
  const SortRows rows = rows_of(problem);
  if (is_short(call, rows)) return 0;
  Index bytes = 0;
  on_side<LongSortKernels>(call, [&](auto kernels) { bytes = kernels.scratch_bytes(call, rows); });
  return bytes;
}

void run_sort(const Call& call, const AxisSort& problem, std::byte* scratch) {
  if (problem.keys.size() == 0) return;
  const SortRows rows = rows_of(problem);
  if (is_short(call, rows)) {
    on_side<ShortSortKernels>(call, [&](auto kernels) { kernels.sort(call, rows); });
  } else {
    on_side<LongSortKernels>(call, [&](auto kernels) { kernels.sort(call, rows, scratch); });
  }
}

}  // namespace ulpzero::detail
