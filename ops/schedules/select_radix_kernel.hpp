// The stages of select_radix.hpp, as one kernel.
#pragma once

#include <cstdint>

#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/schedules/select_step.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A row's list of winning blocks is followed by so many words: bounds on the winning keys.
inline constexpr int bound_words = 2;

/// How a step is shared out.
struct RadixCut {
  Divider chunks;  ///< Of each row.
  int share;       ///< The candidates of a group, which are consecutive.
  int bits;        ///< Of a digit.
  int passes;      ///< So many digits make up a key.
};

template <class T>
struct RadixSelectKernel {
  using bounds = shapes::Select::Radix;
  using W = Word<T>;
  using Keys = Lanes<W>;
  using Tally = Pair<Index, Index>;  ///< Keys above the bracket, and in it.

  /// Every key above `high` wins, and the first `wanted` of those from `low` to `high`.
  struct Bracket {
    W low;
    W high;
    Index wanted;
    bool settled;  ///< Until then those are the greatest, rather than the first.

    [[nodiscard]] ULPZERO_KERNEL Keys distance(const Keys& keys) const { return Keys(high) - keys; }
    [[nodiscard]] ULPZERO_KERNEL auto holds(const Keys& keys) const {
      return distance(keys) <= high - low;
    }
  };

  /// Of the keys in a bracket: the greatest, and the greatest distance from `high`.
  enum Extreme : int { greatest_key, greatest_distance, extreme_count };

  /// The counters follow it in team scratch.
  struct Shared {
    std::uint64_t extremes[extreme_count];
    Bracket narrowed;
    Index sums[max_team_groups];
    Tally tallies[max_team_groups];
  };

  Candidates<T> candidates;
  Winners<T> winners;
  RadixCut cut;
  bool packed;
  int stage;  ///< A pass, then the tallies, then the writing. Rows of one chunk ignore it.
  std::uint64_t* totals;  ///< For each row and pass, the extremes and the counters.
  Tally* tallies;         ///< For each group of each chunk.
  Walk<step_operands> walk;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const bool alone = cut.chunks.divisor() == 1;
    const Divider::Result split = cut.chunks.divide(task);
    const Row row = row_at(split.quotient, split.remainder * team.groups());
    Shared& shared = *reinterpret_cast<Shared*>(team.scratch);

    Bracket bracket{0, static_cast<T>(~T{0}), winners.k, false};
    if (row.blocks != nullptr) {
      bracket.low = static_cast<W>(row.blocks[winners.k]);
      bracket.high = static_cast<W>(row.blocks[winners.k + 1]);
      bracket.settled = bracket.low == bracket.high;
    }
    W greatest = bracket.high;
    for (int pass = 0; !bracket.settled; ++pass) {
      const int shift = greater(significant_bits(bracket.high - bracket.low) - cut.bits, 0);
      std::uint64_t* const total =
          alone ? nullptr : totals + (split.quotient * cut.passes + pass) * total_words(cut);
      if (alone || pass == stage) count_digits(team, shared, row, bracket, shift);
      if (!alone && pass == stage) return add_counts(team, shared, total);
      const std::uint64_t* const extremes = alone ? shared.extremes : total;
      if (pass == 0) greatest = static_cast<W>(extremes[greatest_key]);
      bracket = narrow(team, shared, total, extremes, bracket, shift);
    }

    const Index shares = cut.chunks.divisor() * team.groups();
    Tally* const row_tallies = alone ? shared.tallies : tallies + split.quotient * shares;
    if (alone ? shares > 1 : stage == cut.passes) tally(team, row, bracket, row_tallies);
    team.barrier();
    if (alone || stage > cut.passes) write(team, row, bracket, greatest, row_tallies);
    team.barrier();
  }

  ULPZERO_FN static int total_words(const RadixCut& cut) { return extreme_count + (1 << cut.bits); }

 private:
  struct Row {
    Spot<step_operands> spot;
    const T* data;
    const Index* blocks;
    Index count;
    Index first_share;  ///< That of this team's first group.
  };

  /// Some candidates of a batch, and how many of their kind the share has before each lane's.
  struct Marked {
    PerLane<Marks> marks;
    PerLane<std::uint32_t> before;
  };

  ULPZERO_KERNEL Row row_at(Index number, Index first_share) const {
    Row row{walk.at(number), nullptr, nullptr, candidates.count(winners.k), first_share};
    row.data = candidates.data + row.spot.offset[in_candidates];
    if (candidates.blocks != nullptr) {
      row.blocks = candidates.blocks + row.spot.offset[in_blocks];
      // The blocks are in order, so only the last can be short.
      const Index end = (row.blocks[winners.k - 1] + 1) * block_length;
      row.count -= greater<Index>(end - candidates.length, 0);
    }
    return row;
  }

  ULPZERO_KERNEL static std::uint32_t* counters_after(Shared& shared) {
    return reinterpret_cast<std::uint32_t*>(&shared + 1);
  }

  /// Goes through a group's share in order, and calls use(keys, present, position) for each batch.
  /// present(slot) tells which lanes have a candidate, and position(i) where the i-th is in its
  /// row.
  template <class Use>
  ULPZERO_KERNEL void visit(const Row& row, int group, const Use& use) const {
    const Index origin = (row.first_share + group) * cut.share;
    if (origin >= row.count) return;
    const auto count = static_cast<int>(lesser<Index>(row.count - origin, cut.share));
    ULPZERO_KEEP_LOOP
    for (int done = 0; done < count; done += bounds::batch * lane_count) {
      const Index first = origin + done;
      const auto position = [&](int i) {
        if (row.blocks == nullptr) return first + i;
        return row.blocks[(first + i) >> log_block_length] * block_length +
               (i & (block_length - 1));
      };
      Keys keys[bounds::batch];
      load_batch(keys, row.data, position, count - done - 1, candidates.step, packed);
      ULPZERO_UNROLL
      for (Keys& key : keys) key = candidates.key(key);
      use(keys, [&](int k) { return numbers_in_slot(k) < count - done; }, position);
    }
  }

  /// A key's digit is its distance from the top of the bracket, shifted.
  ULPZERO_KERNEL void count_digits(Team& team, Shared& shared, const Row& row,
                                   const Bracket& bracket, int shift) const {
    std::uint32_t* const counters = counters_after(shared);
    share_out(team, 1 << cut.bits, [&](int i) { counters[i] = 0; });
    share_out(team, extreme_count, [&](int i) { shared.extremes[i] = 0; });
    team.barrier();
    team.each([&](int group) {
      Keys extremes[extreme_count] = {Keys(0), Keys(0)};
      visit(row, group, [&](const Keys* keys, const auto& present, const auto& /*position*/) {
        const auto inside = [&](int k) { return present(k) && bracket.holds(keys[k]); };
        ULPZERO_UNROLL
        for (int k = 0; k < bounds::batch; ++k) {
          const auto join = [&](Keys& extreme, const Keys& x) {
            extreme = larger(extreme, select(inside(k), x, Keys(0)));
          };
          join(extremes[greatest_key], keys[k]);
          join(extremes[greatest_distance], bracket.distance(keys[k]));
        }
        count_batch(counters, inside, [&](int k) { return bracket.distance(keys[k]) >> shift; });
      });
      fold_lanes<Largest<W>>(extremes, extreme_count, log_lane_count);
      each_lane([&](int lane) {
        if (lane != 0) return;
        for (int i = 0; i < extreme_count; ++i) {
          lift_to(&shared.extremes[i], lane_of(extremes[i], lane));
        }
      });
    });
    team.barrier();
  }

  ULPZERO_KERNEL void add_counts(Team& team, Shared& shared, std::uint64_t* total) const {
    share_out(team, extreme_count, [&](int i) { lift_to(total + i, shared.extremes[i]); });
    share_out(team, 1 << cut.bits, [&](int i) {
      const std::uint32_t count = counters_after(shared)[i];
      if (count != 0) add_to(total + extreme_count + i, count);
    });
    team.barrier();
  }

  /// The bracket of the digit in which the winners end. The extremes tighten it, so that repeated
  /// keys settle without going through all their digits.
  ULPZERO_KERNEL Bracket narrow(Team& team, Shared& shared, const std::uint64_t* total,
                                const std::uint64_t* extremes, const Bracket& old,
                                int shift) const {
    const auto top = static_cast<W>(extremes[greatest_key]);
    const auto reach = static_cast<W>(extremes[greatest_distance]);
    const auto count_of = [&](int digit) {
      return static_cast<Index>(total == nullptr ? counters_after(shared)[digit]
                                                 : total[extreme_count + digit]);
    };
    scan_in_team(team, shared.sums, static_cast<int>(reach >> shift) + 1, count_of,
                 [&](int digit, Index before, Index count) {
                   if (before >= old.wanted || before + count < old.wanted) return;
                   const W nearest = static_cast<W>(digit) << shift;
                   const W low = old.high - lesser<W>(nearest | ((W{1} << shift) - 1), reach);
                   const W high = lesser<W>(old.high - nearest, top);
                   const Index wanted = old.wanted - before;
                   shared.narrowed = {low, high, wanted, wanted == count || low == high};
                 });
    return shared.narrowed;
  }

  ULPZERO_KERNEL void tally(Team& team, const Row& row, const Bracket& bracket,
                            Tally* row_tallies) const {
    team.each([&](int group) {
      using Counts = Lanes<int>;
      Counts counts[2] = {Counts(0), Counts(0)};
      visit(row, group, [&](const Keys* keys, const auto& present, const auto& /*position*/) {
        ULPZERO_UNROLL
        for (int k = 0; k < bounds::batch; ++k) {
          counts[0] = select(present(k) && keys[k] > bracket.high, counts[0] + 1, counts[0]);
          counts[1] = select(present(k) && keys[k] >= bracket.low, counts[1] + 1, counts[1]);
        }
      });
      fold_lanes<Add<int>>(counts, 2, log_lane_count);
      each_lane([&](int lane) {
        if (lane != 0) return;
        const int above = lane_of(counts[0], lane);
        row_tallies[row.first_share + group] = {above, lane_of(counts[1], lane) - above};
      });
    });
  }

  ULPZERO_KERNEL static Tally sum_of(const Tally* row_tallies, Index shares) {
    if (shares == 0) return {0, 0};
    Lanes<Index> sums[2] = {Lanes<Index>(0), Lanes<Index>(0)};
    each_lane_in_turn([&](int lane) {
      Tally sum{0, 0};
      for (Index i = lane; i < shares; i += lane_count) {
        sum = {sum.first + row_tallies[i].first, sum.second + row_tallies[i].second};
      }
      set_lane(sums[0], lane, sum.first);
      set_lane(sums[1], lane, sum.second);
    });
    fold_lanes<Add<Index>>(sums, 2, log_lane_count);
    return {lane_of(sums[0], 0), lane_of(sums[1], 0)};
  }

  ULPZERO_KERNEL void write(Team& team, const Row& row, const Bracket& bracket, W greatest,
                            const Tally* row_tallies) const {
    team.each([&](int group) {
      const Tally before = sum_of(row_tallies, row.first_share + group);
      const Index first_place = before.first + lesser(before.second, bracket.wanted);
      // So many of the keys in the bracket win here, at most.
      const auto open = static_cast<std::uint32_t>(
          lesser<Index>(greater<Index>(bracket.wanted - before.second, 0), cut.share));
      std::uint32_t above_seen = 0;
      std::uint32_t inside_seen = 0;
      visit(row, group, [&](const Keys* keys, const auto& present, const auto& position) {
        Marked above;
        Marked inside;
        mark_batch(above.marks, [&](int k) { return present(k) && keys[k] > bracket.high; });
        mark_batch(inside.marks, [&](int k) { return present(k) && bracket.holds(keys[k]); });
        above_seen = number_marks(above.marks, above.before, above_seen);
        inside_seen = number_marks(inside.marks, inside.before, inside_seen);
        each_lane([&](int lane) {
          std::uint32_t taken = lesser(inside.before[lane], open);
          Marks beaten = inside.marks[lane];
          Index place = first_place + above.before[lane] + taken;
          for (; beaten != 0 && taken < open; ++taken) beaten &= beaten - 1;
          for (Marks rest = above.marks[lane] | (inside.marks[lane] ^ beaten); rest != 0;
               rest &= rest - 1) {
            const Index at = position(lane * bounds::batch + lowest_mark(rest));
            winners.put(row.spot.offset, place++, at, row.data[at * candidates.step]);
          }
        });
      });
    });
    if (winners.values != nullptr || row.first_share != 0) return;
    share_out(team, bound_words, [&](int i) {
      winners.put(row.spot.offset, winners.k + i,
                  static_cast<Index>(i == 0 ? bracket.low : greatest), 0);
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
