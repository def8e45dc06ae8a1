#include <ulpzero/ops/index/grouping.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include <ulpzero/ops/index/entries.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class Bits>
struct MakePairs {
  Entries<Bits> entries;
  Index spare;  ///< The key of a bad index. The sort runs either way.
  Integers keys;
  Integers values;

  ULPZERO_KERNEL Pair<std::uint64_t, Index> fetch(Index /*position*/, const Index* offset) const {
    return {entries.indices[offset[in_indices]], entries.value(offset[in_taken])};
  }
  ULPZERO_KERNEL void commit(Index position, const Index* offset,
                             const Pair<std::uint64_t, Index>& pair) const {
    const bool valid = entries.indices.valid(pair.first);
    if (!valid) entries.refuse(position);
    keys.set(position, valid ? entries.key(pair.first, offset[in_table]) : spare);
    values.set(position, pair.second);
  }
};

}  // namespace

RowNumbers::RowNumbers(const Loops& loops, int operand, const Loop& more) {
  unit = std::abs(more.stride[operand]);
  for (const Loop& loop : loops) unit = std::gcd(unit, loop.stride[operand]);
  if (unit == 0) return;
  if (more.stride[operand] < 0) unit = -unit;
  const auto cover = [&](const Loop& loop) {
    const Index reach = loop.stride[operand] / unit * (loop.extent - 1);
    lowest += lesser<Index>(reach, 0);
    count += std::abs(reach);
  };
  cover(more);
  for (const Loop& loop : loops) cover(loop);
}

void RowNumbers::recount(Loops& loops, int operand) const {
  for (Loop& loop : loops) loop.stride[operand] = in_units(loop.stride[operand]);
}

Grouping::Grouping(const Call& call, const Selection& selection, const Options& options)
    : selection_(selection),
      rows_(selection.positions, in_taken),
      targets_(selection.positions, in_table, {selection.length, {0, selection.stride}}),
      drops_(options.drops) {
  const Index count = selection.positions.iterations();
  if (count > Index{1} << 54) {  // The sizes below would overflow.
    call.fail(ErrorKind::memory, "cannot allocate the bytes to sort ", count, " indices");
  }
  const Index keys = targets_.count + (drops_ ? 1 : 0);
  const bool wide = std::max({count, keys, rows_.count - 1}) >= Index{1} << 32;
  if (!wide) tally_ = Tally(call, selection.positions, targets_.count);
  const bool tallies = tally_.shares > 0;

  Segments& segments = outline_.segments;
  segments = tallies || drops_ ? Segments::between({nullptr, wide}, targets_.count, count)
                               : Segments(count, targets_.count, wide);
  segments.keys.wide = wide;

  // A sort moves values as wide as its keys. An element is the low end of one.
  static_assert(std::endian::native == std::endian::little);
  const Index element = size_of(selection.dtype);
  const Index value = tallies && options.carries ? element : segments.keys.bytes(1);
  carries_ = options.carries && element <= value;
  outline_.sources.wide = wide;
  outline_.in_origin = carries_ ? 0 : rows_.origin();
  outline_.in_stride = carries_ ? value / element : rows_.unit;
  if (!carries_) rows_.recount(selection_.positions, in_taken);
  targets_.recount(selection_.positions, in_table);

  if (tallies) {
    values_[0] = layout_.add(count * value);
    counts_ = layout_.add(tally_.scratch_bytes());
  } else {
    sort_ = {count, log2_up(keys), wide};
    for (Index& array : keys_) array = layout_.add(count * value);
    for (Index& array : values_) array = layout_.add(count * value);
    counts_ = layout_.add(SortKernels<this_side>::scratch_bytes(call, sort_));
  }
  starts_ = layout_.add(segments.starts.bytes(segments.count + 1));
}

template <class Bits>
Groups Grouping::group(Call& call, const Bits* source, std::byte* scratch, Alarm alarm) const {
  const Entries<Bits> entries{{indices_of(selection_), targets_.in_units(selection_.stride),
                               targets_.lowest, drops_ ? Alarm{} : alarm},
                              carries_ ? source : nullptr,
                              rows_.lowest};
  Groups groups = outline_;
  Segments& segments = groups.segments;
  segments.starts.data = scratch + starts_;
  void* values = scratch + values_[0];

  if (tally_.shares == 0) {
    SortProblem pairs = sort_;
    for (int i = 0; i < 2; ++i) {
      pairs.keys[i] = scratch + keys_[i];
      pairs.values[i] = scratch + values_[i];
    }
    pairs.scratch = scratch + counts_;
    run_light_map<3>(call, "check", selection_.positions,
                     MakePairs<Bits>{entries,
                                     drops_ ? targets_.count : 0,
                                     {pairs.keys[0], pairs.wide},
                                     {pairs.values[0], pairs.wide}});
    if (!drops_) call.mark_alarm();
    const int sorted = SortKernels<this_side>::sort(call, pairs);
    values = pairs.values[sorted];
    segments.keys.data = pairs.keys[sorted];
    find_segments(call, segments);
  } else if constexpr (shapes::Indexing::counters > 0) {
    const auto deal = [&](auto* to) {
      run_tally(call, tally_, selection_.positions, entries, to,
                static_cast<Tally::Count*>(segments.starts.data), scratch + counts_);
    };
    carries_ ? deal(static_cast<Bits*>(values)) : deal(static_cast<std::uint32_t*>(values));
    if (!drops_) call.mark_alarm();
  }

  groups.sources.data = carries_ ? nullptr : values;
  groups.in = carries_ ? values : source;
  return groups;
}

Groups Grouping::run(Call& call, const void* source, std::byte* scratch, Alarm alarm) const {
  // Not `with_width`: a plan carries integers, which the build may have left out.
  const auto as = [&]<class Bits>(Bits /*zero*/) {
    return group(call, static_cast<const Bits*>(source), scratch, alarm);
  };
  switch (carries_ ? size_of(selection_.dtype) : 4) {
    case 1: return as(std::uint8_t{});
    case 2: return as(std::uint16_t{});
    case 4: return as(std::uint32_t{});
    default: return as(std::uint64_t{});
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
