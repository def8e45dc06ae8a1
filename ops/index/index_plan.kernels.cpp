// A plan copies its indices, and then groups the offsets of that copy. If it has keys it first
// sorts the offsets by those, and the grouping keeps their order.
#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/index/grouping.hpp>
#include <ulpzero/ops/index/indices.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// The operand of the loops below that goes through the plan's copy.
constexpr int in_copy = in_taken;

struct CopyIndices {
  Indices indices;
  Integers copy;
  Alarm alarm;

  ULPZERO_KERNEL std::uint64_t fetch(Index /*position*/, const Index* offset) const {
    return indices[offset[in_indices]];
  }
  ULPZERO_KERNEL void commit(Index position, const Index* offset, std::uint64_t index) const {
    if (!indices.valid(index)) raise(alarm, position);
    copy.set(offset[in_copy], indices.valid(index) ? static_cast<Index>(index) : 0);
  }
};

/// Pairs each key, made unsigned, with the offset of its index in the copy.
struct PairKeys {
  Indices given;  ///< Of length 0, which leaves negative ones as they are.
  Integers keys;
  Integers offsets;

  ULPZERO_KERNEL std::uint64_t fetch(Index /*position*/, const Index* offset) const {
    return given[offset[in_indices]] + (std::uint64_t{1} << (given.wide ? 63 : 31));
  }
  ULPZERO_KERNEL void commit(Index position, const Index* offset, std::uint64_t key) const {
    keys.set(position, static_cast<Index>(key));
    offsets.set(position, offset[in_copy]);
  }
};

/// Pairs each offset with the index that the copy has there.
struct PairIndices {
  Integers copy;
  Integers sorted;
  Integers indices;
  Integers offsets;

  ULPZERO_KERNEL Pair<Index, Index> fetch(Index entry, const Index* /*offset*/) const {
    return {copy[sorted[entry]], sorted[entry]};
  }
  ULPZERO_KERNEL void commit(Index entry, const Index* /*offset*/,
                             const Pair<Index, Index>& pair) const {
    indices.set(entry, pair.first);
    offsets.set(entry, pair.second);
  }
};

struct FindLongest {
  Segments segments;
  std::uint64_t* longest;

  ULPZERO_KERNEL std::uint64_t fetch(Index segment, const Index* /*offset*/) const {
    const Range range = segments.range(segment);
    return static_cast<std::uint64_t>(range.end - range.begin);
  }
  ULPZERO_KERNEL void commit(Index /*segment*/, const Index* /*offset*/, std::uint64_t size) const {
    if (size > peek(longest)) lift_to(longest, size);
  }
};

Integers integers_of(const ConstTensor& tensor) {
  return {const_cast<void*>(tensor.data), tensor.dtype == DType::int64};
}

/// The loops of `given` in C order, with the offsets of `copy` as its rows.
Selection beside(const ConstTensor& given, const ConstTensor& copy, Index length) {
  Selection selection = line_up(given, length);
  selection.positions = {};
  for (int i = 0; i < given.rank(); ++i) {
    selection.positions.push({given.shape[i], {copy.strides[i], 0, given.strides[i]}});
  }
  selection.positions.merge();
  return selection;
}

/// Lists the indices of the copy, and their offsets in it, in the order of their keys.
class KeyOrdering {
 public:
  KeyOrdering(const Call& call, const ConstTensor& keys, const SortedIndices& plan,
              ScratchLayout& layout)
      : keys_(keys),
        plan_(plan),
        pairs_{keys.size(), 8 * size_of(keys.dtype),
               plan.wide || keys.dtype == DType::int64 || plan.copy.dtype == DType::int64},
        indices_(nullptr, plan.copy.dtype, {keys.size()}) {
    for (Index& array : arrays_) array = layout.add(keys.size() * (pairs_.wide ? 8 : 4));
    counts_ = layout.add(SortKernels<this_side>::scratch_bytes(call, pairs_));
  }

  void run(const Call& call, std::byte* scratch) {
    for (int i = 0; i < 2; ++i) {
      pairs_.keys[i] = scratch + arrays_[i];
      pairs_.values[i] = scratch + arrays_[2 + i];
    }
    pairs_.scratch = scratch + counts_;
    const Selection keys = beside(keys_, plan_.copy, 0);
    run_map<3>(
        call, "keys", keys.positions,
        PairKeys{indices_of(keys), {pairs_.keys[0], pairs_.wide}, {pairs_.values[0], pairs_.wide}});
    const int sorted = SortKernels<this_side>::sort(call, pairs_);
    indices_.data = pairs_.keys[1 - sorted];
    offsets_ = pairs_.values[1 - sorted];
    run_map<1>(call, "reorder", count_to(pairs_.count),
               PairIndices{integers_of(plan_.copy),
                           {pairs_.values[sorted], pairs_.wide},
                           integers_of(indices_),
                           {offsets_, plan_.wide}});
  }

  [[nodiscard]] const ConstTensor& indices() const { return indices_; }
  [[nodiscard]] const void* offsets() const { return offsets_; }

 private:
  const ConstTensor& keys_;
  const SortedIndices& plan_;
  SortProblem pairs_;
  ConstTensor indices_;
  void* offsets_ = nullptr;
  Index arrays_[4] = {};
  Index counts_ = 0;
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void PlanKernels<this_side>::make(Call& call, const ConstTensor& indices,
                                  const std::optional<ConstTensor>& keys, SortedIndices& sorted,
                                  const std::function<std::byte*(Index)>& allocate) {
  const Index count = indices.size();
  ScratchLayout working;
  std::optional<KeyOrdering> keyed;
  const auto grouping_now = [&] {
    const ConstTensor& listed = keyed ? keyed->indices() : sorted.copy;
    // An axis of length 0 has only bad indices, which are copied as 0.
    Selection selection = beside(listed, listed, greater<Index>(sorted.length, 1));
    selection.dtype = sorted.wide ? DType::int64 : DType::int32;
    return Grouping(call, selection, {.carries = keyed.has_value()});
  };
  sorted.wide = grouping_now().outline().sources.wide;
  if (keys) keyed.emplace(call, *keys, sorted, working);
  const Index groups_at = working.add(grouping_now().scratch_bytes());
  const Index longest_at = working.add(sizeof(std::uint64_t));
  std::byte* const scratch = call.lease(working.bytes());

  const Segments outline = grouping_now().outline().segments;
  const Index entry_bytes = outline.starts.bytes(count);
  const Index start_bytes = outline.starts.bytes(outline.count + 1);
  ScratchLayout kept;
  const Index places[] = {kept.add(count * size_of(sorted.copy.dtype)), kept.add(entry_bytes),
                          kept.add(start_bytes), kept.add(outline.keyed ? entry_bytes : 0)};
  std::byte* const memory = allocate(kept.bytes());
  sorted.copy.data = memory + places[0];
  sorted.order = memory + places[1];
  sorted.starts = memory + places[2];
  sorted.keys = memory + places[3];
  sorted.keyed = outline.keyed;

  const Alarm alarm = call.arm_alarm();
  Selection given = beside(indices, sorted.copy, sorted.length);
  given.positions.sort_by_stride(in_copy);
  given.positions.merge();
  run_map<3>(call, "copy", given.positions,
             CopyIndices{indices_of(given), integers_of(sorted.copy), alarm});
  if (keyed) keyed->run(call, scratch);
  const Groups groups =
      grouping_now().run(call, keyed ? keyed->offsets() : nullptr, scratch + groups_at, alarm);

  const auto copy = [&](void* to, const void* from, Index bytes) {
    if (!call.planning()) call.queue().copy(call.op(), to, from, bytes);
  };
  static constexpr std::uint64_t zero = 0;
  auto* const longest = reinterpret_cast<std::uint64_t*>(scratch + longest_at);
  copy(longest, &zero, sizeof zero);
  run_map<1>(call, "longest", count_to(outline.count), FindLongest{groups.segments, longest});
  copy(sorted.order, keyed ? groups.in : groups.sources.data, entry_bytes);
  copy(sorted.starts, groups.segments.starts.data, start_bytes);
  if (sorted.keyed) copy(sorted.keys, groups.segments.keys.data, entry_bytes);
  sorted.longest = count;
  copy(&sorted.longest, longest, sizeof sorted.longest);
  if (!call.planning()) call.queue().fence(call.op());
}

}  // namespace ulpzero::detail
