// A stable counting sort in one pass, for a device of few threads. Each share of the entries counts
// its keys, a running sum turns the counts into places, and each share then deals its values out.
// That sum gives the start of every key's segment as well, and no key is ever stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/index/entries.hpp>
#include <ulpzero/ops/index/shares.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// How the entries and the counters are shared out.
struct Tally {
  using Count = std::uint32_t;

  Index keys = 0;
  Index shares = 0;  ///< None if a tally does not suit.
  Index share = 0;   ///< Entries in each.
  /// Each share has its own table of counters, unless they take whole lines and so meet no key of
  /// another's.
  Index tables = 0;
  Index blocks = 0;  ///< Of keys, for the running sum.

  Tally() = default;
  /// Keys and entries are fewer than 2^32.
  Tally(const Call& call, const Loops& positions, Index key_count) : keys(key_count) {
    const Index entries = positions.iterations();
    const Index most_tables = shapes::Indexing::counters * entries / keys;
    const Index threads = call.runs_alone(entries) ? 1 : busy_shares(call);
    const Loop outer = positions.size() > 0 ? positions[0] : Loop{};
    const bool by_lines = outer.stride[in_table] != 0 && outer.extent >= threads;
    if (most_tables * shapes::Indexing::idle_lanes < (by_lines ? 1 : threads)) return;

    share = by_lines
                ? divide_up(outer.extent, threads * call.tuning().waves) * (entries / outer.extent)
                : divide_up(entries, lesser(threads, most_tables));
    shares = divide_up(entries, share);
    tables = by_lines ? 1 : shares;
    blocks = call.runs_alone(tables * keys) ? 1 : lesser(busy_shares(call), divide_up(keys, 16));
  }

  /// From one table to the next. No cache line holds parts of two.
  [[nodiscard]] ULPZERO_FN Index pitch() const { return (keys + 31) & ~Index{15}; }
  [[nodiscard]] Index scratch_bytes() const {
    return (tables * pitch() + blocks) * Index{sizeof(Count)};
  }
};

/// One of the passes over the counters, a block of keys at a time.
struct SweepCounters {
  using Count = Tally::Count;
  enum class Pass { clear, total, place };

  Tally tally;
  Count* counters;
  Count* starts;
  Pass pass;

  ULPZERO_KERNEL void operator()(Index block) const {
    const Index first = tally.keys * block / tally.blocks;
    const Index last = tally.keys * (block + 1) / tally.blocks;
    Count* const totals = counters + tally.tables * tally.pitch();
    Count sum = 0;
    if (pass == Pass::place) {
      for (Index earlier = 0; earlier < block; ++earlier) sum += totals[earlier];
      for (Index key = first; key < last; ++key) {
        starts[key] = sum;
        for (Index table = 0; table < tally.tables; ++table) {
          Count& counter = counters[table * tally.pitch() + key];
          sum += counter;
          counter = sum - counter;
        }
      }
      if (block + 1 == tally.blocks) starts[last] = sum;
      return;
    }
    for (Index table = 0; table < tally.tables; ++table) {
      Count* const own = counters + table * tally.pitch();
      if (pass == Pass::clear) {
        for (Index key = first; key < last; ++key) own[key] = 0;
      } else {
        for (Index key = first; key < last; ++key) sum += own[key];
      }
    }
    totals[block] = sum;
  }
};

/// One of the two passes over the entries. With `Value` void it counts them.
///
/// Keys, then places, then values are each done for a whole block. Every address is then known
/// long before it is used, so cache misses overlap.
template <class Reader, class Value>
struct SweepEntries {
  using Count = Tally::Count;
  static constexpr bool moves = !std::is_void_v<Value>;
  static constexpr int block = shapes::Indexing::block;
  static constexpr int batch = shapes::Indexing::batch;

  Tally tally;
  Reader entries;
  Walk<3> walk;
  Index count;
  Count* counters;
  Value* values;

  ULPZERO_KERNEL void operator()(Index share) const {
    Count* const own = counters + (tally.tables > 1 ? share * tally.pitch() : 0);
    const Index last = lesser((share + 1) * tally.share, count);
    for (Index first = share * tally.share; first < last; first += block) {
      Count slots[block];  // Keys, and then places.
      std::conditional_t<moves, Value, char> held[block];
      const int size = read(first, lesser(first + block, last), slots, held);
      if (tally.keys > shapes::Indexing::cached_keys) {
        for (int i = 0; i < size; ++i) prefetch(own, slots[i], 1);
      }
      in_batches(slots, size, [&](int i, Count key) {
        const Count place = own[key]++;
        if constexpr (moves) {
          slots[i] = place;
          prefetch(values, place, 1);
        }
      });
      if constexpr (moves)
        in_batches(slots, size, [&](int i, Count place) { values[place] = held[i]; });
    }
  }

 private:
  /// Lists the entries whose indices are valid, and returns their number.
  template <class Held>
  ULPZERO_KERNEL int read(Index first, Index last, Count* keys, Held* held) const {
    const auto spare = static_cast<Count>(tally.keys);
    int size = 0;
    while (first + size < last) {
      const Spot<3> spot = walk.at(first + size);
      const auto run = static_cast<int>(lesser(spot.run, last - first - size));
      entries.list_keys(spot.offset, walk, run, spare, keys + size);
      if constexpr (moves) entries.list_values(spot.offset, walk, run, held + size);
      size += run;
    }
    Count highest = 0;
    for (int i = 0; i < size; ++i) highest = greater(highest, keys[i]);
    if (highest < spare) [[likely]]
      return size;

    entries.refuse(first);
    int kept = 0;
    for (int i = 0; i < size; ++i) {
      keys[kept] = keys[i];
      if constexpr (moves) held[kept] = held[i];
      kept += keys[i] < spare ? 1 : 0;
    }
    return kept;
  }

  template <class F>
  ULPZERO_KERNEL static void in_batches(const Count* slots, int size, const F& f) {
    int first = 0;
    for (; first + batch <= size; first += batch) {
      Count slot[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) slot[i] = slots[first + i];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) f(first + i, slot[i]);
    }
    for (; first < size; ++first) f(first, slots[first]);
  }
};

/// Leaves the values in order of key, and `tally.keys + 1` starts. A bad index is in no segment.
template <class Bits, class Value>
void run_tally(const Call& call, const Tally& tally, const Loops& positions,
               const Entries<Bits>& entries, Value* values, Tally::Count* starts,
               std::byte* scratch) {
  using Pass = SweepCounters::Pass;
  auto* const counters = reinterpret_cast<Tally::Count*>(scratch);
  const Index count = positions.iterations();
  const Walk<3> walk(positions);
  const auto sweep_counters = [&](const char* phase, Pass pass) {
    run_shares(call, phase, tally.blocks, tally.tables * tally.keys,
               SweepCounters{tally, counters, starts, pass});
  };

  sweep_counters("tally_clear", Pass::clear);
  run_shares(call, "tally_count", tally.shares, count,
             SweepEntries<DestinationKeys, void>{tally, entries, walk, count, counters, {}});
  if (tally.blocks > 1) sweep_counters("tally_total", Pass::total);
  sweep_counters("tally_place", Pass::place);
  run_shares(call, "tally_move", tally.shares, count,
             SweepEntries<Entries<Bits>, Value>{tally, entries, walk, count, counters, values});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
