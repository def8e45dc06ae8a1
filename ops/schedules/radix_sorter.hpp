// The launches of the radix sort. Each pass cuts every row into chunks, one for each task. The
// teams count their digits, a scan turns the counts into where each chunk's share of each digit
// goes, and the teams move their pairs there. If a row is one chunk, a team makes all its passes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/schedules/radix_serial.hpp>
#include <ulpzero/ops/schedules/radix_team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route>
struct RadixJob {
  using Pass = std::conditional_t<max_team_groups == 1, SerialPass<Route>, TeamPass<Route>>;
  using Place = typename Route::Place;
  using bounds = typename Pass::bounds;

  Route route;
  Place* tables;  ///< For each row, the total of each digit and then the counts of the chunks.
  Index length;
  Index chunk_size;
  Divider chunks;   ///< Of a row.
  int digit_pitch;  ///< Between the counts of neighbouring digits,
  int chunk_pitch;  ///< and of neighbouring chunks.
  int bits;
  int pass;

  /// The row and the chunk of a task.
  [[nodiscard]] ULPZERO_KERNEL Divider::Result split(Index task) const {
    if constexpr (Route::batched) return chunks.divide(task);
    return {0, task};
  }

  [[nodiscard]] ULPZERO_KERNEL Pass pass_over(int number, Index row, Index slot,
                                              Index chunk) const {
    return {{route, route.ends(number, row, slot), chunk * chunk_size,
             lesser((chunk + 1) * chunk_size, length), number * bits, bits}};
  }

  [[nodiscard]] ULPZERO_KERNEL Place* totals(Index row) const {
    return tables + row * (chunks.divisor() + 1) * radix;
  }
  [[nodiscard]] ULPZERO_KERNEL Place& count(Index row, Index chunk, int d) const {
    return totals(row)[radix + chunk * chunk_pitch + Index{d} * digit_pitch];
  }
};

template <class Route>
struct CountKernel : RadixJob<Route> {
  using bounds = shapes::SortCount;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (this->route.stopped()) return;
    const Divider::Result at = this->split(task);
    const Index row = at.quotient;
    auto* const counters = reinterpret_cast<std::uint32_t*>(team.scratch);
    this->pass_over(this->pass, row, row, at.remainder).count_digits(team, counters);
    share_out(team, radix, [&](int d) { this->count(row, at.remainder, d) = counters[d]; });
    team.barrier();
  }
};

/// Serves every route with this type of place.
template <class Place>
struct ChunkScanKernel {
  using bounds = shapes::Sort<2 * sizeof(Place)>;

  Place* tables;
  int chunks;
  bool by_lane;  ///< A task is a row, and a lane takes a digit. Or else a task is one digit.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    Place* const totals = tables + (by_lane ? task : task / radix) * (chunks + 1) * radix;
    if (by_lane) return share_out(team, radix, [&](int d) { scan_in_lane(totals + d); });
    const Index d = task % radix;
    Place* const counts = totals + radix + d * chunks;
    scan_in_team(
        team, reinterpret_cast<Place*>(team.scratch), chunks,
        [&](int chunk) { return counts[chunk]; },
        [&](int chunk, Place before, Place own) {
          counts[chunk] = before;
          if (chunk + 1 == chunks) totals[d] = before + own;
        });
  }

 private:
  ULPZERO_KERNEL void scan_in_lane(Place* total) const {
    constexpr int batch = 16;
    Place before = 0;
    for (int first = 0; first < chunks; first += batch) {
      Place* const counts = total + Index{first + 1} * radix;
      Place own[batch];
      ULPZERO_IN_REGISTERS
      for (int i = 0; i < batch; ++i) own[i] = first + i < chunks ? counts[Index{i} * radix] : 0;
      ULPZERO_IN_REGISTERS
      for (int i = 0; i < batch; ++i) {
        if (first + i < chunks) counts[Index{i} * radix] = before;
        before += own[i];
      }
    }
    *total = before;
  }
};

template <class Route>
struct MoveKernel : RadixJob<Route> {
  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    using Place = typename Route::Place;
    if (this->route.stopped()) return;
    const Divider::Result at = this->split(task);
    const Index row = at.quotient;
    this->pass_over(this->pass, row, row, at.remainder).move_pairs(team, [&](int d) {
      return Pair<Place, Place>{this->totals(row)[d], this->count(row, at.remainder, d)};
    });
  }
};

/// A task sorts some rows in turn, each through the same slot of the scratch.
template <class Route>
struct AloneKernel : RadixJob<Route> {
  int passes;
  Index rows;
  Index rows_in_slot;

  ULPZERO_KERNEL void operator()(Team& team, Index slot) const {
    using Place = typename Route::Place;
    if (this->route.stopped()) return;
    auto* const counters =
        reinterpret_cast<std::uint32_t*>(team.scratch + sizeof(typename RadixPass<Route>::Header));
    const Index end = Route::batched ? lesser((slot + 1) * rows_in_slot, rows) : 1;
    for (Index row = Route::batched ? slot * rows_in_slot : 0; row < end; ++row) {
      for (int number = 0; number < passes; ++number) {
        const auto whole = this->pass_over(number, row, slot, 0);
        whole.count_digits(team, counters);
        whole.move_pairs(team, [&](int d) { return Pair<Place, Place>{counters[d], 0}; });
      }
    }
  }
};

template <class Route>
class RadixSorter {
 public:
  /// `pair_bytes` is what a key and its value take in memory.
  RadixSorter(const Call& call, Index rows, Index length, int pair_bytes)
      : call_(call),
        rows_(rows),
        length_(length),
        groups_(call.max_groups(std::min(
            {kernel_groups<CountKernel<Route>>(call), kernel_groups<ChunkScanKernel<Place>>(call),
             kernel_groups<MoveKernel<Route>>(call), kernel_groups<AloneKernel<Route>>(call)}))) {
    while (groups_ > 1 && Pass::scratch_bytes(groups_) > call.limits().team_scratch) groups_ /= 2;
    const Index tile = Pass::tile_size(groups_);
    const Index tiles = greater<Index>(divide_up(length, tile), 1);
    const Index units = call.limits().units;
    // The counts and the totals stay within a tenth of the pairs' bytes.
    const Index affordable = greater<Index>(length / 11 * pair_bytes / table_bytes - 1, 1);
    const Index teams = tiles <= call.tuning().sort_alone_tiles
                            ? 1
                            : lesser(divide_up(units * call.tuning().sort_teams, rows), affordable);
    // A chunk's counts have 32 bits.
    chunk_size_ = lesser(divide_up(tiles, teams), (Index{1} << 31) / tile) * tile;
    chunks_ = static_cast<int>(divide_up(length, chunk_size_));
    rows_in_slot_ = chunks_ == 1 ? divide_up(rows, units * call.tuning().teams_per_unit) : 1;
  }

  /// The rows that are under way at once, and need a place to be between passes.
  [[nodiscard]] Index slots() const { return divide_up(rows_, rows_in_slot_); }

  [[nodiscard]] Index scratch_bytes() const {
    return chunks_ <= 1 ? 0 : rows_ * (chunks_ + 1) * table_bytes;
  }

  /// Sorts by the low `passes * bits` bits.
  void sort(const Route& route, int passes, int bits, std::byte* scratch) const {
    const bool by_lane = rows_ > 1 && chunks_ <= Pass::bounds::lane_scan;
    RadixJob<Route> job{.route = route,
                        .tables = reinterpret_cast<Place*>(scratch),
                        .length = length_,
                        .chunk_size = chunk_size_,
                        .chunks = Divider(chunks_),
                        .digit_pitch = by_lane ? 1 : chunks_,
                        .chunk_pitch = by_lane ? radix : 1,
                        .bits = bits,
                        .pass = 0};
    const int staging = Pass::scratch_bytes(groups_);
    const Index pairs = rows_ * length_;
    if (chunks_ == 1) {
      return launch(call_, {"sort", slots(), groups_, staging, pairs},
                    AloneKernel<Route>{job, passes, rows_, rows_in_slot_});
    }
    const Index tasks = rows_ * chunks_;
    for (; job.pass < passes; ++job.pass) {
      launch(call_, {"sort_count", tasks, groups_, radix * 4, pairs}, CountKernel<Route>{job});
      launch(call_,
             {"sort_scan", by_lane ? rows_ : rows_ * radix, groups_, groups_ * int{sizeof(Place)},
              tasks * radix},
             ChunkScanKernel<Place>{job.tables, chunks_, by_lane});
      launch(call_, {"sort_move", tasks, groups_, staging, pairs}, MoveKernel<Route>{job});
    }
  }

 private:
  using Pass = typename RadixJob<Route>::Pass;
  using Place = typename Route::Place;
  static constexpr Index table_bytes = radix * Index{sizeof(Place)};

  const Call& call_;
  Index rows_;
  Index length_;
  int groups_;
  Index chunk_size_;
  int chunks_;
  Index rows_in_slot_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
