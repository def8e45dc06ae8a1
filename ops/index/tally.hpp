// A stable counting sort in one pass, for a device of few threads. Each share of the entries counts
// its keys, a running sum turns the counts into places, and each share then deals its values out.
// That sum gives the start of every key's segment as well, and no key is ever stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/index/selection.hpp>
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
    blocks = call.runs_alone(tables * keys) ? 1 : busy_shares(call);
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
template <class Entries, class Value>
struct SweepEntries {
  Tally tally;
  Entries entries;
  Walk<3> walk;
  Index count;
  Tally::Count* counters;
  Value* values;

  ULPZERO_KERNEL void operator()(Index share) const {
    Tally::Count* const own = counters + (tally.tables > 1 ? share * tally.pitch() : 0);
    const Index first = share * tally.share;
    walk_through(walk, first, lesser(first + tally.share, count),
                 [&](Index position, const Index* offset) {
                   const std::uint64_t index = entries.index(offset);
                   if (!entries.admit(index, position)) [[unlikely]]
                     return;
                   const Tally::Count place = own[entries.key(index, offset)]++;
                   if constexpr (!std::is_void_v<Value>) {
                     values[place] = static_cast<Value>(entries.value(offset));
                     // Each key writes a stream of its own, far more than the hardware follows.
                     prefetch(values, Index{place} + 64 / Index{sizeof(Value)}, 1);
                   }
                 });
  }
};

/// Leaves the values in order of key, and `tally.keys + 1` starts. `entries` has the members of
/// Entries in grouping.kernels.cpp.
template <class Entries, class Value>
void run_tally(const Call& call, const Tally& tally, const Loops& positions, const Entries& entries,
               Value* values, Tally::Count* starts, std::byte* scratch) {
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
             SweepEntries<typename Entries::Keys, void>{tally, entries, walk, count, counters, {}});
  if (tally.blocks > 1) sweep_counters("tally_total", Pass::total);
  sweep_counters("tally_place", Pass::place);
  run_shares(call, "tally_move", tally.shares, count,
             SweepEntries<Entries, Value>{tally, entries, walk, count, counters, values});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
