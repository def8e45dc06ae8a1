// Where a team of count.hpp keeps its counters. `Counters` is the way that suits the backend.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int count_batch = shapes::Count::batch;
using Bins = std::uint64_t[count_batch];

/// Arrays with a counter for each bin. A bin's count is its sum over them.
template <class Counter>
struct Sheets {
  Counter* data;
  Index stride;
  int count;

  [[nodiscard]] Index bytes() const { return count * stride * Index{sizeof(Counter)}; }
};

/// How many copies of each counter a team keeps, so that equal elements do not wait for each other.
inline int counter_copies(Index room, Index elements, Index counters) {
  const Index most = lesser(room, elements / shapes::Count::elements_per_counter) / counters;
  return static_cast<int>(power_of_two_down(lesser<Index>(most, shapes::Count::copies)));
}

/// For teams of one thread. Each has sheets of its own, and needs no atomics.
class OwnCounters {
 public:
  static constexpr bool shares_sheet = false;

  static Index teams(const Call& call, Index elements, Index counters) {
    if (call.runs_alone(elements)) return 1;
    return std::clamp<Index>(elements / shapes::Count::elements_per_counter / counters, 1,
                             call.limits().units);
  }

  OwnCounters() = default;
  OwnCounters(const Call& /*call*/, Index tasks, Index share, Index counters)
      : copies_(counter_copies(shapes::Count::counter_bytes / 4, share, counters)) {
    // No two sheets share a line of cache.
    sheets = {nullptr, round_up(counters, 16), static_cast<int>(tasks * copies_)};
  }

  Sheets<std::uint32_t> sheets;

  static constexpr int team_bytes() { return 0; }
  static ULPZERO_KERNEL bool wants_sample() { return false; }
  static ULPZERO_KERNEL void sample(Team& /*team*/, const Bins& /*bins*/) {}
  static ULPZERO_KERNEL void close(Team& /*team*/) {}

  ULPZERO_KERNEL void open(Team& /*team*/, Index task) const {
    std::uint32_t* const own = sheet(task, 0);
    const Index counters = copies_ * sheets.stride;
    for (Index i = 0; i < counters; ++i) own[i] = 0;
  }

  ULPZERO_KERNEL void add(Team& /*team*/, Index task, int /*lane*/, const Bins& bins) const {
    constexpr int turn = lesser(shapes::Count::copies, count_batch);
    std::uint32_t* own[turn];
    for (int copy = 0; copy < turn; ++copy) own[copy] = sheet(task, copy & (copies_ - 1));
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count_batch; i += turn) {
      ULPZERO_UNROLL
      for (int copy = 0; copy < turn; ++copy) ++own[copy][bins[i + copy]];
    }
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL std::uint32_t* sheet(Index task, int copy) const {
    return sheets.data + (task * copies_ + copy) * sheets.stride;
  }

  int copies_;
};

/// For teams of many threads. Each counts in its scratch, and then adds to the one sheet.
///
/// If the bins do not all fit, a sample of the team's elements picks the bin of each of its s
/// slots, and other bins are counted straight on the sheet. A bin that holds a share p of the
/// elements loses its slot about once in p * s times, so on average none sends more than 1 / s of
/// them to one address.
class SharedCounters {
 public:
  static constexpr bool shares_sheet = true;

  static Index teams(const Call& call, Index elements, Index counters) {
    const Index own = counters <= room(call) ? counters : shapes::Count::cached_bins;
    return lesser(divide_up(elements, own * shapes::Count::elements_per_counter),
                  Index{call.limits().units} * shapes::Count::teams);
  }

  SharedCounters() = default;
  SharedCounters(const Call& call, Index /*tasks*/, Index share, Index counters)
      : sheets{nullptr, counters, 1}, cached_(counters > room(call)) {
    const Index fitting = power_of_two_down(call.limits().team_scratch / cached_bytes);
    slots_ =
        static_cast<int>(cached_ ? lesser<Index>(shapes::Count::cached_bins, fitting) : counters);
    log_copies_ = cached_ ? 0 : log2_up(counter_copies(room(call), share, counters));
    hash_shift_ = 32 - log2_up(slots_);
  }

  Sheets<std::uint64_t> sheets;

  [[nodiscard]] int team_bytes() const {
    return cached_ ? slots_ * cached_bytes : (slots_ << log_copies_) * 4;
  }
  [[nodiscard]] ULPZERO_KERNEL bool wants_sample() const { return cached_; }

  ULPZERO_KERNEL void open(Team& team, Index /*task*/) const {
    share_out(team, slots_ << log_copies_, [&](int i) {
      counts(team)[i] = 0;
      if (cached_) owners(team)[i] = ~std::uint64_t{0};
    });
    team.barrier();
  }

  /// Whichever bin is written last gets the slot.
  ULPZERO_KERNEL void sample(Team& team, const Bins& bins) const {
    ULPZERO_UNROLL
    for (const std::uint64_t bin : bins) overwrite(owners(team) + slot_of(bin), bin);
  }

  ULPZERO_KERNEL void add(Team& team, Index /*task*/, int lane, const Bins& bins) const {
    if (cached_) {
      ULPZERO_UNROLL
      for (const std::uint64_t bin : bins) {
        if (owners(team)[slot_of(bin)] == bin) {
          count_in_scratch(counts(team) + slot_of(bin));
        } else {
          add_to(sheets.data + bin, 1);
        }
      }
    } else {
      std::uint32_t* const own = counts(team) + (lane & ((1 << log_copies_) - 1));
      ULPZERO_UNROLL
      for (const std::uint64_t bin : bins) {
        count_in_scratch(own + (static_cast<int>(bin) << log_copies_));
      }
    }
  }

  ULPZERO_KERNEL void close(Team& team) const {
    share_out(team, slots_, [&](int slot) {
      const int copies = 1 << log_copies_;
      std::uint32_t total = 0;
      // Neighbouring lanes start at different copies, and so in different banks.
      for (int i = slot; i < slot + copies; ++i) {
        total += counts(team)[slot * copies + (i & (copies - 1))];
      }
      if (total != 0) add_to(sheets.data + (cached_ ? owners(team)[slot] : slot), total);
    });
    team.barrier();
  }

 private:
  static constexpr int cached_bytes = 12;

  static Index room(const Call& call) {
    return lesser(shapes::Count::counter_bytes, call.limits().team_scratch) / 4;
  }

  static ULPZERO_KERNEL std::uint32_t* counts(Team& team) {
    return reinterpret_cast<std::uint32_t*>(team.scratch);
  }
  [[nodiscard]] ULPZERO_KERNEL std::uint64_t* owners(Team& team) const {
    return reinterpret_cast<std::uint64_t*>(counts(team) + slots_);
  }
  /// Fibonacci hashing: bins that are evenly spaced, at any distance, seldom meet.
  [[nodiscard]] ULPZERO_KERNEL std::uint32_t slot_of(std::uint64_t bin) const {
    return static_cast<std::uint32_t>(bin) * 0x9E3779B9U >> hash_shift_;
  }

  bool cached_;
  int slots_;
  int log_copies_;
  int hash_shift_;
};

using Counters = std::conditional_t<max_team_groups == 1, OwnCounters, SharedCounters>;

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
