// A step of a selection for small k: select_few. Each lane keeps the best that it has seen, sorted,
// in registers. No branch depends on the data, and the winners come out best first.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <ulpzero/ops/schedules/select_step.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A key above the complement of its position, so that the greater entry wins and no two are equal.
template <class T>
struct Entries {
  static constexpr int position_bits = sizeof(T) < 4 ? 32 - 8 * sizeof(T) : 32;
  static constexpr std::uint32_t no_position = ~std::uint32_t{0} >> (32 - position_bits);
  using Positions = Lanes<std::uint32_t>;
  // Signed, because AVX2 compares no other words of 64 bits.
  using Head = std::conditional_t<(sizeof(T) < 4), std::uint32_t, std::int64_t>;
  using Tail = shapes::Select::Few::Tail;
  using Entry = Lanes<std::conditional_t<sizeof(T) == 8, Pair<Head, Tail>, Head>>;

  ULPZERO_KERNEL static Entry make(const Lanes<Word<T>>& key, const Positions& position) {
    if constexpr (sizeof(T) < 4) {
      return (key << position_bits) | (Positions(no_position) - position);
    } else if constexpr (sizeof(T) == 4) {
      return reinterpret<Head>((convert<std::uint64_t>(key ^ (1U << 31)) << 32) |
                               convert<std::uint64_t>(~position));
    } else {
      return {reinterpret<Head>(key ^ (std::uint64_t{1} << 63)), convert<Tail>(~position)};
    }
  }

  /// Loses to every other.
  ULPZERO_KERNEL static Entry none() { return make(Lanes<Word<T>>(0), Positions(no_position)); }

  ULPZERO_KERNEL static Positions position(const Entry& entry) {
    if constexpr (sizeof(T) == 8) {
      return ~convert<std::uint32_t>(entry.second);
    } else {
      return ~convert<std::uint32_t>(entry) & no_position;
    }
  }

  ULPZERO_KERNEL static auto beats(const Entry& a, const Entry& b) {
    if constexpr (sizeof(T) == 8) {
      return a.first > b.first || (a.first == b.first && a.second > b.second);
    } else {
      return a > b;
    }
  }

  /// Leaves the winner in `a`.
  ULPZERO_KERNEL static void order(Entry& a, Entry& b) {
    const Entry old = a;
    if constexpr (sizeof(T) == 8) {
      const auto swap = beats(b, a);
      a = select(swap, b, old);
      b = select(swap, old, b);
    } else {
      a = larger(old, b);
      b = old ^ b ^ a;
    }
  }
};

template <class T>
struct FewKernel {
  using bounds = shapes::Select::Few;
  using E = Entries<T>;
  using Entry = typename E::Entry;
  static constexpr int kept = bounds::kept;
  static constexpr int first_row = step_operands;
  /// Of a group's scratch, which has a line for each place. The excess spreads the lines over
  /// banks.
  static constexpr int pitch = lane_count + lane_count / kept;
  static constexpr int group_scratch = kept * pitch * sizeof(std::uint32_t);
  static_assert(block_length % kept == 0);

  Candidates<T> candidates;
  Winners<T> winners;
  Loop line;  ///< The innermost loop of the rows.
  int log_span;
  bool packed;
  Index tiles;
  Walk<step_operands + 1> walk;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index tile = task * team.groups() + group;
      if (tile >= tiles) return;
      const auto spot = walk.at(tile);
      const auto rows = static_cast<int>(
          lesser<Index>(line.extent - spot.offset[first_row], lane_count >> log_span));
      auto* const found = reinterpret_cast<std::uint32_t*>(team.scratch + group * group_scratch);

      Entry ceiling = E::none();
      ULPZERO_KEEP_LOOP
      for (int done = 0; done < winners.k; done += kept) {
        Entry best[kept] = {};
        read_rows(best, spot.offset, rows, done > 0, ceiling);
        merge_lanes(best);
        ceiling = best[kept - 1];
        write(best, found, spot.offset, rows, done);
      }
    });
  }

 private:
  /// Batcher's odd-even merge of the sorted halves of `count` entries, `gap` apart.
  template <int count, int gap = 1>
  ULPZERO_KERNEL static void merge_halves(Entry* entries) {
    if constexpr (count == 2) {
      E::order(entries[0], entries[gap]);
    } else {
      merge_halves<count / 2, 2 * gap>(entries);
      merge_halves<count / 2, 2 * gap>(entries + gap);
      ULPZERO_UNROLL
      for (int i = 1; i + 1 < count; i += 2) E::order(entries[i * gap], entries[(i + 1) * gap]);
    }
  }

  template <int count>
  ULPZERO_KERNEL static void sort(Entry* entries) {
    if constexpr (count > 1) {
      sort<count / 2>(entries);
      sort<count / 2>(entries + count / 2);
      merge_halves<count>(entries);
    }
  }

  /// Of two sorted lists, leaves the better half in `best`, by a bitonic merge.
  ULPZERO_KERNEL static void keep_best(Entry (&best)[kept], Entry (&others)[kept]) {
    ULPZERO_UNROLL
    for (int i = 0; i < kept; ++i) E::order(best[i], others[kept - 1 - i]);
    ULPZERO_UNROLL
    for (int stage = 1; stage <= log2_of<kept>; ++stage) {
      const int gap = kept >> stage;
      ULPZERO_UNROLL
      for (int i = 0; i < kept; ++i) {
        if ((i & gap) == 0) E::order(best[i], best[i | gap]);
      }
    }
  }

  /// The best of each lane's share of its row. If `again`, of those that lose to `ceiling`.
  ULPZERO_KERNEL void read_rows(Entry (&best)[kept], const Index* offset, int rows, bool again,
                                const Entry& ceiling) const {
    PerLane<const T*> data;
    PerLane<Index> blocks;
    each_lane([&](int lane) {
      const int row = lesser(lane >> log_span, rows - 1);
      data[lane] = candidates.data + offset[in_candidates] + row * line.stride[in_candidates];
      blocks[lane] = offset[in_blocks] + row * line.stride[in_blocks];
    });
    const auto count = static_cast<int>(candidates.count(winners.k));

    ULPZERO_KEEP_LOOP
    for (int first = 0; first < count; first += kept << log_span) {
      Lanes<int> start = (lane_numbers() & ((1 << log_span) - 1)) * kept + first;
      const auto wanted = start < count;
      if (candidates.blocks != nullptr) {
        Lanes<int> block(0);
        each_lane([&](int lane) {
          const int listed = lesser(lane_of(start, lane), count - 1) >> log_block_length;
          set_lane(block, lane, static_cast<int>(candidates.blocks[blocks[lane] + listed]));
        });
        start = block * block_length + (start & (block_length - 1));
      }
      const Lanes<int> left =
          select(wanted, static_cast<int>(candidates.length) - start, Lanes<int>(0));
      start = select(left > 0, start, Lanes<int>(0));

      Lanes<Word<T>> words[kept];
      load_runs<T>(
          words, [&](int lane) { return data[lane] + lane_of(start, lane) * candidates.step; },
          [&](int lane) { return greater(lane_of(left, lane) - 1, 0); }, candidates.step, packed);
      Entry run[kept];
      ULPZERO_UNROLL
      for (int i = 0; i < kept; ++i) {
        run[i] = E::make(candidates.key(words[i]), convert<std::uint32_t>(start + i));
      }
      if (again || any(left < kept)) {
        ULPZERO_UNROLL
        for (int i = 0; i < kept; ++i) {
          run[i] = select(left > i, run[i], E::none());
          if (again) run[i] = select(E::beats(ceiling, run[i]), run[i], E::none());
        }
      }

      sort<kept>(run);
      if (first > 0) {
        keep_best(best, run);
      } else {
        ULPZERO_UNROLL
        for (int i = 0; i < kept; ++i) best[i] = run[i];
      }
    }
  }

  template <int distance = 1>
  ULPZERO_KERNEL static void exchange(Entry (&others)[kept], const Entry (&own)[kept], int wanted) {
    if constexpr (distance < lane_count) {
      if (distance != wanted) return exchange<2 * distance>(others, own, wanted);
      ULPZERO_UNROLL
      for (int i = 0; i < kept; ++i) others[i] = shuffle_xor<distance>(own[i]);
    }
  }

  /// Leaves the best of a row in each of its lanes.
  ULPZERO_KERNEL void merge_lanes(Entry (&best)[kept]) const {
    ULPZERO_KEEP_LOOP
    for (int level = 0; level < log_span; ++level) {
      Entry others[kept] = {};
      exchange(others, best, 1 << level);
      keep_best(best, others);
    }
  }

  /// Through scratch, so that neighbouring lanes write neighbouring winners.
  ULPZERO_KERNEL void write(const Entry (&best)[kept], std::uint32_t* found, const Index* offset,
                            int rows, int done) const {
    ULPZERO_UNROLL
    for (int i = 0; i < kept; ++i) {
      const auto positions = E::position(best[i]);
      each_lane([&](int lane) { found[i * pitch + lane] = lane_of(positions, lane); });
    }
    sync_lanes();
    const int places = lesser<int>(kept, static_cast<int>(winners.k) - done);
    each_lane_in_turn([&](int lane) {
      for (int i = lane % kept; i < places; i += lane_count) {
        constexpr int hop = greater(lane_count / kept, 1);
        int row = lane / kept;
        Index at[in_blocks];
        for (int n = 0; n < in_blocks; ++n) at[n] = offset[n] + row * line.stride[n];
        ULPZERO_KEEP_LOOP
        for (; row < rows; row += hop) {
          const Index position = found[i * pitch + (row << log_span)];
          winners.put(at, done + i, position,
                      candidates.data[at[in_candidates] + position * candidates.step]);
          for (int n = 0; n < in_blocks; ++n) at[n] += hop * line.stride[n];
        }
      }
    });
    sync_lanes();
  }
};

/// Whether `select_few` takes such rows.
template <class T>
bool are_few(Index k, Index length) {
  using Few = shapes::Select::Few;
  return k <= Few::kept * Few::readings && length <= lesser(Entries<T>::no_position, 1U << 30);
}

template <class T>
void select_few(const Call& call, const Loops& rows, const Candidates<T>& candidates,
                const Winners<T>& winners) {
  using Kernel = FewKernel<T>;
  using Few = shapes::Select::Few;
  const Loop line = rows.innermost();
  const Index count = candidates.count(winners.k);

  // A row gets more lanes if they would idle, or if its reads gain by it and merges stay rare.
  const bool along = !reads_across(rows, candidates.step);
  int log_span = 0;
  for (; log_span < log_lane_count && Few::kept << log_span < count; ++log_span) {
    const bool idle = line.extent << (log_span + 1) <= lane_count ||
                      (rows.iterations() >> (log_lane_count - log_span)) < call.busy_groups();
    if (!idle && !(along && count >> (log_span + 1) >= Few::per_merge * (log_span + 1))) break;
  }

  const bool packed = has_packed_runs(candidates.data, rows, candidates.step, Few::kept);
  const Loops tiles = in_tiles_of(rows, lane_count >> log_span, Kernel::first_row);
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  launch(call,
         {"select", divide_up(tiles.iterations(), groups), groups, groups * Kernel::group_scratch,
          rows.iterations() * count, false},
         Kernel{candidates, winners, line, log_span, packed, tiles.iterations(),
                Walk<step_operands + 1>(tiles)});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
