// The launches of the radix sort. Each pass cuts every row into chunks, one for each task. The
// teams count the digits of runs of chunks, a scan over the runs tells where each chunk's share of
// each digit goes, and the teams move their pairs there. If a row is one chunk, a team makes all
// its passes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <ulpzero/ops/schedules/radix_serial.hpp>
#include <ulpzero/ops/schedules/radix_team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route, class Shape>
using PassOf =
    std::conditional_t<max_team_groups == 1, SerialPass<Route, Shape>, TeamPass<Route, Shape>>;

template <class Route>
struct RadixJob {
  using Place = typename Route::Place;
  using Shapes = shapes::Sort<sizeof(typename Route::Key) + sizeof(typename Route::Value)>;

  Route route;
  /// For each row: the total of each digit, the counts of the runs, and for each chunk that does
  /// not open a run, the counts of those before it in the run.
  Place* tables;
  Index length;
  Index chunk_size;
  Divider chunks;   ///< Of a row,
  Divider runs;     ///< and its runs
  int log_run;      ///< of 2^this chunks.
  int digit_pitch;  ///< Between the counts of neighbouring digits,
  int run_pitch;    ///< and of neighbouring runs.
  int bits;
  int pass;

  /// The row of a task, and which of the row's `parts` it is.
  ULPZERO_KERNEL static Divider::Result split(Index task, const Divider& parts) {
    if constexpr (Route::batched) return parts.divide(task);
    return {0, task};
  }

  template <class Shape>
  [[nodiscard]] ULPZERO_KERNEL PassOf<Route, Shape> pass_over(int number, Index row, Index slot,
                                                              Index chunk) const {
    return {{route, route.ends(number, row, slot), chunk * chunk_size,
             lesser((chunk + 1) * chunk_size, length), number * bits, bits}};
  }

  [[nodiscard]] ULPZERO_KERNEL Place* totals(Index row) const {
    return tables + row * (chunks.divisor() + 1) * radix;
  }
  [[nodiscard]] ULPZERO_KERNEL Place& of_run(Index row, Index run, int d) const {
    return totals(row)[radix + run * run_pitch + Index{d} * digit_pitch];
  }
  [[nodiscard]] ULPZERO_KERNEL Place& before_chunk(Index row, Index chunk, int d) const {
    return totals(row)[(runs.divisor() + chunk - (chunk >> log_run)) * radix + d];
  }
  [[nodiscard]] ULPZERO_KERNEL bool opens_run(Index chunk) const {
    return (chunk & ((1 << log_run) - 1)) == 0;
  }
};

ULPZERO_KERNEL void clear_counters(Team& team, std::uint32_t* counters) {
  share_out(team, radix, [&](int d) { counters[d] = 0; });
  team.barrier();
}

template <class Route>
struct CountKernel : RadixJob<Route> {
  using bounds = typename RadixJob<Route>::Shapes::Count;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (this->route.stopped()) return;
    const Divider::Result at = this->split(task, this->runs);
    const Index row = at.quotient;
    auto* const counters = reinterpret_cast<std::uint32_t*>(team.scratch);
    clear_counters(team, counters);
    Index chunk = at.remainder << this->log_run;
    auto part = this->template pass_over<bounds>(this->pass, row, row, chunk);
    for (bool more = true; more;) {
      part.count_digits(team, counters);
      part.begin = part.end;
      part.end = lesser(part.end + this->chunk_size, this->length);
      more = !this->opens_run(++chunk) && part.begin < part.end;
      share_out(team, radix, [&](int d) {
        (more ? this->before_chunk(row, chunk, d) : this->of_run(row, at.remainder, d)) =
            counters[d];
      });
      team.barrier();
    }
  }
};

/// Serves every route with this type of place.
template <class Place>
struct RunScanKernel {
  using bounds = typename shapes::Sort<2 * sizeof(Place)>::Scan;

  Place* tables;
  int chunks;
  int runs;
  bool by_lane;  ///< A task is a row, and a lane takes a digit. Or else a task is one digit.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    Place* const totals = tables + (by_lane ? task : task / radix) * (chunks + 1) * radix;
    if (by_lane) return share_out(team, radix, [&](int d) { scan_in_lane(totals + d); });
    const Index d = task % radix;
    Place* const counts = totals + radix + d * runs;
    scan_in_team(
        team, reinterpret_cast<Place*>(team.scratch), runs, [&](int run) { return counts[run]; },
        [&](int run, Place before, Place own) {
          counts[run] = before;
          if (run + 1 == runs) totals[d] = before + own;
        });
  }

 private:
  ULPZERO_KERNEL void scan_in_lane(Place* total) const {
    constexpr int batch = 16;
    Place before = 0;
    for (int first = 0; first < runs; first += batch) {
      Place* const counts = total + Index{first + 1} * radix;
      Place own[batch];
      ULPZERO_IN_REGISTERS
      for (int i = 0; i < batch; ++i) own[i] = first + i < runs ? counts[Index{i} * radix] : 0;
      ULPZERO_IN_REGISTERS
      for (int i = 0; i < batch; ++i) {
        if (first + i < runs) counts[Index{i} * radix] = before;
        before += own[i];
      }
    }
    *total = before;
  }
};

template <class Route>
struct MoveKernel : RadixJob<Route> {
  using bounds = typename RadixJob<Route>::Shapes::Move;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    using Place = typename Route::Place;
    if (this->route.stopped()) return;
    const Divider::Result at = this->split(task, this->chunks);
    const Index row = at.quotient;
    const Index chunk = at.remainder;
    this->template pass_over<bounds>(this->pass, row, row, chunk).move_pairs(team, [&](int d) {
      const Place in_run = this->opens_run(chunk) ? 0 : this->before_chunk(row, chunk, d);
      return Pair<Place, Place>{this->totals(row)[d],
                                this->of_run(row, chunk >> this->log_run, d) + in_run};
    });
  }
};

/// A task sorts some rows in turn, each through the same slot of the scratch.
template <class Route>
struct AloneKernel : RadixJob<Route> {
  using bounds = typename RadixJob<Route>::Shapes::Alone;

  int passes;
  Index rows;
  Index rows_in_slot;

  ULPZERO_KERNEL void operator()(Team& team, Index slot) const {
    using Place = typename Route::Place;
    if (this->route.stopped()) return;
    auto* const counters =
        reinterpret_cast<std::uint32_t*>(team.scratch + PassOf<Route, bounds>::counters_at);
    const Index end = Route::batched ? lesser((slot + 1) * rows_in_slot, rows) : 1;
    for (Index row = Route::batched ? slot * rows_in_slot : 0; row < end; ++row) {
      for (int number = 0; number < passes; ++number) {
        const auto whole = this->template pass_over<bounds>(number, row, slot, 0);
        clear_counters(team, counters);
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
      : call_(call), rows_(rows), length_(length) {
    const Index tile = PassOf<Route, typename Shapes::Move>::tile_size(groups<Move>());
    const Index tiles = greater<Index>(divide_up(length, tile), 1);
    const Index units = call.limits().units;
    // The counts and the totals stay within a tenth of the pairs' bytes.
    const Index affordable = greater<Index>(length / 11 * pair_bytes / table_bytes - 1, 1);
    const Index teams = tiles <= call.tuning().sort_alone_tiles
                            ? 1
                            : lesser(divide_up(units * call.tuning().sort_teams, rows), affordable);
    chunk_size_ = lesser(divide_up(tiles, teams), most_counted / tile) * tile;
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
    const Index tasks = rows_ * chunks_;
    const Index run = std::min({divide_up(tasks, Index{call_.limits().units} * Shapes::count_teams),
                                Index{chunks_}, power_of_two_down(most_counted / chunk_size_)});
    const auto runs = static_cast<int>(shift_up(chunks_, power_of_two_up(run)));
    const bool by_lane = rows_ > 1 && runs <= Shapes::lane_scan;
    RadixJob<Route> job{.route = route,
                        .tables = reinterpret_cast<Place*>(scratch),
                        .length = length_,
                        .chunk_size = chunk_size_,
                        .chunks = Divider(chunks_),
                        .runs = Divider(runs),
                        .log_run = log2_up(run),
                        .digit_pitch = by_lane ? 1 : runs,
                        .run_pitch = by_lane ? radix : 1,
                        .bits = bits,
                        .pass = 0};
    const Index pairs = rows_ * length_;
    if (chunks_ == 1) {
      return launch(call_, staged<Alone>("sort", slots()),
                    Alone{job, passes, rows_, rows_in_slot_});
    }
    const int count_groups = call_.max_groups(kernel_groups<Count>(call_));
    const int scan_groups = call_.max_groups(kernel_groups<Scan>(call_));
    for (; job.pass < passes; ++job.pass) {
      launch(call_, {"sort_count", rows_ * runs, count_groups, radix * 4, pairs}, Count{job});
      launch(call_,
             {"sort_scan", by_lane ? rows_ : rows_ * radix, scan_groups,
              scan_groups * int{sizeof(Place)}, rows_ * runs * radix},
             Scan{job.tables, chunks_, runs, by_lane});
      launch(call_, staged<Move>("sort_move", tasks), Move{job});
    }
  }

 private:
  using Place = typename Route::Place;
  using Shapes = typename RadixJob<Route>::Shapes;
  using Count = CountKernel<Route>;
  using Scan = RunScanKernel<Place>;
  using Move = MoveKernel<Route>;
  using Alone = AloneKernel<Route>;
  static constexpr Index table_bytes = radix * Index{sizeof(Place)};
  static constexpr Index most_counted = Index{1} << 31;  ///< By a team, whose counts have 32 bits.

  /// Of a kernel that stages its tile in scratch.
  template <class Kernel>
  [[nodiscard]] int groups() const {
    using Pass = PassOf<Route, typename Kernel::bounds>;
    int count = call_.max_groups(kernel_groups<Kernel>(call_));
    while (count > 1 && Pass::scratch_bytes(count) > call_.limits().team_scratch) count /= 2;
    return count;
  }
  template <class Kernel>
  [[nodiscard]] Work staged(const char* phase, Index tasks) const {
    const int count = groups<Kernel>();
    return {phase, tasks, count, PassOf<Route, typename Kernel::bounds>::scratch_bytes(count),
            rows_ * length_};
  }

  const Call& call_;
  Index rows_;
  Index length_;
  Index chunk_size_;
  int chunks_;
  Index rows_in_slot_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
