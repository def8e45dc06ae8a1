// A stable sort by index brings each destination's contributions together, still in the order of
// their positions, and the segment schedule sums them.
#include <algorithm>
#include <bit>
#include <numeric>

#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/radix_sort.hpp>
#include <ulpzero/ops/schedules/segment_fold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Checks the indices, and pairs each with the number of its row or, if `grad` is set, with the one
/// element of that row.
template <class Bits>
struct MakePairs {
  Indices indices;
  const Bits* grad;
  Index first_row;
  Integers keys;
  Integers values;
  Alarm alarm;

  ULPZERO_KERNEL Pair<std::uint64_t, Index> fetch(Index /*position*/, const Index* offset) const {
    const Index row = offset[in_taken];
    return {indices[offset[in_indices]],
            grad != nullptr ? static_cast<Index>(grad[row]) : row - first_row};
  }
  ULPZERO_KERNEL void commit(Index position, const Index* /*offset*/,
                             const Pair<std::uint64_t, Index>& pair) const {
    const bool valid = indices.valid(pair.first);
    if (!valid) raise(alarm, position);
    keys.set(position, valid ? static_cast<Index>(pair.first) : 0);  // The sort runs either way.
    values.set(position, pair.second);
  }
};

/// Numbers the gradient's rows by their offset, in units of the greatest common stride. Then a row
/// is found from its number by one multiplication, whatever the rank of the indices.
struct RowNumbers {
  Loops positions;  ///< With the gradient's strides in units.
  Index unit = 0;
  Index lowest = 0;
  Index highest = 0;

  explicit RowNumbers(const Loops& loops) : positions(loops) {
    for (const Loop& loop : loops) unit = std::gcd(unit, loop.stride[in_taken]);
    for (Loop& loop : positions) {
      Index& stride = loop.stride[in_taken];
      stride /= greater<Index>(unit, 1);
      (stride < 0 ? lowest : highest) += stride * (loop.extent - 1);
    }
  }
};

template <class T>
void sum_by_index(Call& call, const Selection& selection, const void* grad, const Tensor& out) {
  using Bits = Unsigned<sizeof(T)>;
  using Sort = SortKernels<this_side>;
  const Index count = selection.positions.iterations();
  const RowNumbers rows(selection.positions);
  const bool wide = std::max({count, selection.length, rows.highest - rows.lowest}) >= Index{1}
                                                                                           << 32;
  Loops columns = selection.columns;
  columns.sort_by_stride(in_table);
  columns.merge();

  SortProblem pairs{count, log2_up(selection.length), wide};
  Segments segments(count, selection.length, wide);
  // A row of one element travels through the sort, which saves gathering it afterwards.
  static_assert(std::endian::native == std::endian::little);
  const Index per_value = segments.keys.bytes(1) / Index{sizeof(T)};
  const bool carried = columns.iterations() == 1 && per_value > 0;
  SegmentFoldProblem sums{.dtype = selection.dtype,
                          .segments = segments,
                          .in_origin = carried ? 0 : rows.lowest * rows.unit,
                          .in_stride = carried ? per_value : rows.unit,
                          .out = out.data,
                          .out_stride = selection.stride,
                          .columns = columns};
  ScratchLayout layout;
  Index arrays[4];
  for (Index& array : arrays) array = layout.add(segments.keys.bytes(count));
  const Index counts = layout.add(Sort::scratch_bytes(call, pairs));
  const Index starts = layout.add(segments.starts.bytes(segments.count + 1));
  const Index totals = layout.add(segment_fold_scratch(call, sums));
  std::byte* const scratch = call.lease(layout.bytes());
  for (int i = 0; i < 2; ++i) {
    pairs.keys[i] = scratch + arrays[i];
    pairs.values[i] = scratch + arrays[2 + i];
  }
  pairs.scratch = scratch + counts;

  const Alarm alarm = call.arm_alarm();
  run_map<3>(call, "check", carried ? selection.positions : rows.positions,
             MakePairs<Bits>{indices_of(selection),
                             carried ? static_cast<const Bits*>(grad) : nullptr,
                             rows.lowest,
                             {pairs.keys[0], wide},
                             {pairs.values[0], wide},
                             alarm});
  call.mark_alarm();

  const int sorted = Sort::sort(call, pairs);
  segments.keys.data = pairs.keys[sorted];
  segments.starts.data = scratch + starts;
  find_segments(call, segments);
  if (!segments.dense) run_fill(call, out, 0, alarm);
  sums.segments = segments;
  sums.sources = {carried ? nullptr : pairs.values[sorted], wide};
  sums.in = carried ? pairs.values[sorted] : grad;
  sums.unless = alarm;
  fold_segments(call, sums, scratch + totals);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

template <>
void TakeKernels<kernel::this_side>::gradient(Call& call, const Selection& selection,
                                              const void* grad, const Tensor& out) {
  kernel::with_floating(selection.dtype, [&](auto type) {
    kernel::sum_by_index<kernel::TypeIn<decltype(type)>>(call, selection, grad, out);
  });
}

}  // namespace ulpzero::detail
