// Counts how many elements fall in each bin. Integer sums are exact in any order, so a team counts
// by itself and the teams' counts are added up.
//
// A *binner* is called as `binner(first, bins)`. It gives the bins of a lane's `count_batch`
// elements, `count_hop` apart from `first` on. An element that is in no bin, or past the end, gets
// the number of bins: one spare counter is cheaper than a branch.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/counters.hpp>
#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// What a group takes at a time.
inline constexpr int count_strip = lane_count * count_batch;
inline constexpr int count_hop = shapes::interleaved ? lane_count : 1;

/// Calls use(lane, first, bins) for each lane that has elements in the strip.
template <class Binner, class Use>
ULPZERO_KERNEL void bin_strip(const Binner& binner, Index length, Index strip, const Use& use) {
  each_lane_in_turn([&](int lane) {
    const Index first = strip * count_strip + (shapes::interleaved ? lane : lane * count_batch);
    if (first >= length) return;
    Bins bins;
    binner(first, bins);
    use(lane, first, bins);
  });
}

template <class Binner>
struct BinKernel {
  using bounds = shapes::Count;

  Binner binner;
  Counters counters;
  Index length;
  Index strips;
  Index share;  ///< Strips for each task.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Index begin = task * share;
    const int count = static_cast<int>(lesser(share, strips - begin));
    counters.open(team, task);
    // A sample has a strip for each group, from all over the share.
    ULPZERO_KEEP_LOOP
    for (int round = counters.wants_sample() ? 0 : 1; round < 2; ++round) {
      const int spread = round == 0 ? greater(count / team.groups(), 1) : 1;
      const int step = round == 0 ? count : team.groups();
      team.each([&](int group) {
        ULPZERO_KEEP_LOOP
        for (int strip = group * spread; strip < count; strip += step) {
          bin_strip(binner, length, begin + strip, [&](int lane, Index, const Bins& bins) {
            if (round == 0) return counters.sample(team, bins);
            counters.add(team, task, lane, bins);
          });
        }
      });
      team.barrier();
    }
    counters.close(team);
  }
};

struct SumSheets {
  decltype(Counters::sheets) sheets;
  Index* out;
  Index stride;

  ULPZERO_KERNEL Index fetch(Index bin, const Index* /*offset*/) const {
    std::uint64_t total = 0;
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < sheets.count; ++i) total += sheets.data[i * sheets.stride + bin];
    return static_cast<Index>(total);
  }
  ULPZERO_KERNEL void commit(Index bin, const Index* /*offset*/, Index total) const {
    out[bin * stride] = total;
  }
};

/// Of at least one element.
template <class Binner>
class Counting {
 public:
  Counting(const Call& call, Index length, Index bins)
      : call_(call),
        length_(length),
        groups_(call.max_groups(kernel_groups<BinKernel<Binner>>(call))),
        strips_(shift_up(length, count_strip)) {
    const Index teams =
        lesser(Counters::teams(call, length, bins + 1), divide_up(strips_, groups_));
    // A team's own counters have 32 bits.
    share_ = lesser(divide_up(strips_, teams), (Index{1} << 31) / count_strip);
    tasks_ = divide_up(strips_, share_);
    counters_ = Counters(call, tasks_, share_ * count_strip, bins + 1);
  }

  [[nodiscard]] Index scratch_bytes() const { return counters_.sheets.bytes(); }

  /// Counts in scratch.
  void count(const Binner& binner, std::byte* scratch) {
    auto& sheets = counters_.sheets;
    sheets.data = reinterpret_cast<decltype(sheets.data)>(scratch);
    if (Counters::shares_sheet) run_fill(call_, Tensor(scratch, DType::int64, {sheets.stride}), 0);
    launch(call_, {"count", tasks_, groups_, counters_.team_bytes(), length_},
           BinKernel<Binner>{binner, counters_, length_, strips_, share_});
  }

  /// `out` is int64, of one axis.
  void write(const Tensor& out, Alarm unless) const {
    run_map<1>(call_, "write", count_to(out.size()),
               SumSheets{counters_.sheets, static_cast<Index*>(out.data), out.strides[0]}, unless);
  }

 private:
  const Call& call_;
  Index length_;
  int groups_;
  Index strips_;
  Index share_;
  Index tasks_;
  Counters counters_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
