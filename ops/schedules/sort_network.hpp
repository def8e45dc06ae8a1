// Sorts each row of a tile of 32-bit words, in a team's scratch, by a merging network.
//
// Rows are padded to a power of two and numbered through, and that sequence is cut into columns,
// one for each lane. Most comparisons are then between two words of one lane, and cost a minimum
// and a maximum; only the last levels also compare across lanes. A lane holds a few slots of its
// column at a time, and makes every comparison that it can among them.
//
// Where words are skewed, a column is no longer than those slots. A group then sorts a whole batch
// of neighbouring words in its registers, as far as they are not padding, and the batches of a
// longer row are merged afterwards.
//
// A bitonic merge wants every second run to descend. Such runs are kept complemented, so that all
// comparisons point the same way. Sorted batches all ascend, and every second is read backwards.
#pragma once

#include <cstdint>

#include <ulpzero/backends/sorting.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct Network {
  static constexpr int slots = shapes::Network::slots;
  static constexpr int log_slots = log2_of<slots>;
  static constexpr int log_lanes = log2_of<lane_count>;
  static constexpr int log_batch = log_slots + log_lanes;
  static constexpr bool skewed = shapes::Network::skewed;
  using Words = Lanes<std::uint32_t>;
  using Held = Words[slots];
  using Memo = shapes::Network::Memo;

  int length;  ///< Of a row, without the padding, whose words are greater than all others.
  int log_row;
  int log_tile;

  Network() = default;
  /// A tile has at least one row, and fills the slots of one group.
  Network(int length_of_row, int log_of_tile)
      : length(length_of_row),
        log_row(log2_up(length)),
        log_tile(log_of_tile),
        log_column_(greater(int{log_slots}, log_row - log_lanes)),
        log_tail_(log2_up(length % (1 << log_batch))) {}

  /// What the groups share out: `slots` words for each lane.
  [[nodiscard]] ULPZERO_FN int batches() const { return 1 << (log_tile - log_batch); }

  // The next two take the number of an element of the tile. For two numbers with no bit in common,
  // what they give for the sum is the sum of what they give.

  /// Its index in an array that lanes read down their columns. V is a word, or lanes of them.
  template <class V>
  [[nodiscard]] ULPZERO_FN static V home(const V& number) {
    if constexpr (skewed) return number + (number >> log_slots);
    return number;
  }
  /// The index of its word.
  template <class V>
  [[nodiscard]] ULPZERO_KERNEL V place(const V& number) const {
    if constexpr (skewed) return home(number);
    return ((number & V((1 << log_column_) - 1)) << (log_tile - log_column_)) +
           (number >> log_column_);
  }

  /// The length of an array for either of those.
  [[nodiscard]] ULPZERO_FN int size() const { return home(1 << log_tile); }

  /// Has edit(held, ranks) make each batch of words, and sorts each row. `ranks` are the numbers of
  /// the first slot. If `again`, `held` starts with the old words, whose low bits also go to `memo`
  /// unless that is null. Teams that differ in `start` give their hardest batches to different
  /// groups, and so to different parts of a multiprocessor. Ends with a barrier.
  template <class Edit>
  ULPZERO_KERNEL void sort(Team& team, int start, std::uint32_t* words, bool again, Memo* memo,
                           const Edit& edit) const {
    // If a lane holds its whole column, nothing needs to go through scratch.
    const bool whole = log_column() == log_slots;
    for_batches(team, start, 0, [&](int batch, int first, const Words& ranks) {
      const int levels = levels_of(batch);
      Held held;
      if (again) load(held, words + first, 0);
      if (again && memo != nullptr) store(held, memo + first, 0);
      edit(held, ranks);
      if (levels > log_slots) complement(held, descends(ranks, log_slots, levels));
      sort_slots<1>(held, levels);
      turn(held, ranks, log_slots, levels);
      const int last_level = whole ? levels : 0;
      ULPZERO_KEEP_LOOP
      for (int level = log_slots + 1; level <= last_level; ++level) {
        merge_lanes<lane_count / 2>(held, level - log_slots);
        merge_slots<slots / 2>(held, log_slots);
        turn(held, ranks, level, levels);
      }
      store(held, words + first, 0);
    });
    team.barrier();

    ULPZERO_KEEP_LOOP
    for (int level = (whole ? log_batch : log_slots) + 1; level <= log_row; ++level) {
      if constexpr (skewed) {
        merge_batches(team, start, words, level);
      } else {
        merge_columns(team, words, level);
      }
    }
  }

  /// Replaces each word, whose low bits are a rank in its row, by what `memo` has for that rank.
  /// Ends with a barrier.
  ULPZERO_KERNEL void recall(Team& team, std::uint32_t* words, const Memo* memo) const {
    const Words in_row((1U << log_row) - 1);
    for_batches(team, 0, 0, [&](int /*batch*/, int first, const Words& ranks) {
      Held held;
      load(held, words + first, 0);
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k)
        held[k] = pick_lanes(memo, place(((ranks + Words(k)) & ~in_row) | (held[k] & in_row)));
      store(held, words + first, 0);
    });
    team.barrier();
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL int log_column() const {
    return skewed ? int{log_slots} : log_column_;
  }
  [[nodiscard]] ULPZERO_KERNEL int slot_pitch() const {
    return skewed ? 1 : 1 << (log_tile - log_column_);
  }
  [[nodiscard]] ULPZERO_KERNEL static int column_pitch() { return skewed ? slots + 1 : 1; }

  /// The elements of its row from this one on, not counting the padding.
  [[nodiscard]] ULPZERO_KERNEL int left_from(int number) const {
    return length - (number & ((1 << log_row) - 1));
  }

  /// The runs that `sort` starts with in a batch are 2^this long. Longer ones would add padding.
  [[nodiscard]] ULPZERO_KERNEL int levels_of(int batch) const {
    if constexpr (!skewed) return log_row;
    const int left = left_from(batch << log_batch);
    return left >= 1 << log_batch ? int{log_batch} : left > 0 ? log_tail_ : 0;
  }

  /// Makes runs of 2^level words where lanes take the highest bits of a rank.
  ULPZERO_KERNEL void merge_columns(Team& team, std::uint32_t* words, int level) const {
    int lane_bits = greater(level - log_column_, 0);
    ULPZERO_KEEP_LOOP
    for (int bits = level - lane_bits; bits > 0; bits -= log_slots, lane_bits = 0) {
      const int low = greater(bits - log_slots, 0);
      for_batches(team, 0, low, [&](int /*batch*/, int first, const Words& ranks) {
        Held held;
        load(held, words + first, low);
        if (lane_bits > 0) merge_lanes<lane_count / 2>(held, lane_bits);
        merge_slots<slots / 2>(held, bits - low);
        if (low == 0) turn(held, ranks, level, log_row);
        store(held, words + first, low);
      });
      team.barrier();
    }
  }

  /// The same where batches do. Slots first take those bits, and lanes the lowest.
  ULPZERO_KERNEL void merge_batches(Team& team, int start, std::uint32_t* words, int level) const {
    const int low = level - log_slots;
    const auto run_of = [&](int batch) { return batch << log_batch >> level << level; };
    const auto merges = [&](int batch) { return left_from(run_of(batch)) > 1 << (level - 1); };
    for_batches(team, start, 0, [&](int batch, int /*first*/, const Words& ranks) {
      if (!merges(batch)) return;
      const Words in_slot((1U << low) - 1);
      const Words forwards = Words(run_of(batch)) | ((ranks >> log_slots) & in_slot);
      const Words halves[2] = {home(forwards), home(forwards ^ in_slot)};
      Held held;
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k)
        held[k] = pick_lanes(words + k * home(1 << low), halves[2 * k / slots]);
      ULPZERO_UNROLL
      for (int k = 0; k < slots / 2; ++k) order(held[k], held[slots - 1 - k]);
      merge_slots<slots / 4>(held, log_slots);
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) {
        each_lane([&](int lane) {
          (words + k * home(1 << low))[lane_of(halves[2 * k / slots], lane)] =
              lane_of(held[k], lane);
        });
      }
    });
    team.barrier();
    for_batches(team, start, 0, [&](int batch, int first, const Words& /*ranks*/) {
      const int bits = lesser(low, levels_of(batch));
      if (!merges(batch) || bits == 0) return;
      Held held;
      load(held, words + first, 0);
      merge_lanes<shapes::Network::longest / slots / slots / 2>(held, bits - log_slots);
      merge_slots<slots / 2>(held, bits);
      store(held, words + first, 0);
    });
    team.barrier();
  }

  /// Calls f(batch, place, ranks) with the first word of each batch, whose slots are 2^low apart.
  template <class F>
  ULPZERO_KERNEL void for_batches(Team& team, int start, int low, const F& f) const {
    const int log_in_column = log_column() - log_slots;
    const int count = batches();
    team.each([&](int group) {
      const int groups = team.groups();
      for (int batch = (group + start) & (groups - 1); batch < count; batch += groups) {
        const int column = batch >> log_in_column << log_lanes;
        const int within = batch & ((1 << log_in_column) - 1);
        const int slot = (within >> low << (low + log_slots)) | (within & ((1 << low) - 1));
        f(batch, slot * slot_pitch() + column * column_pitch(),
          reinterpret<std::uint32_t>(((lane_numbers() + column) << log_column()) + slot));
      }
    });
  }

  ULPZERO_KERNEL void load(Held& held, const std::uint32_t* from, int low) const {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      held[k] = read_lanes(from + k * (slot_pitch() << low), column_pitch());
  }

  template <class T>
  ULPZERO_KERNEL void store(const Held& held, T* to, int low) const {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      write_lanes(to + k * (slot_pitch() << low), column_pitch(), held[k]);
  }

  /// All ones where the run of 2^level words that holds a rank is to descend.
  [[nodiscard]] ULPZERO_KERNEL static Words descends(const Words& ranks, int level, int levels) {
    return Words(0U) - ((ranks >> level) & Words(level < levels ? 1U : 0U));
  }

  /// From the directions of one level to those of the next.
  ULPZERO_KERNEL static void turn(Held& held, const Words& ranks, int level, int levels) {
    if (level < levels)
      complement(held, descends(ranks, level, levels) ^ descends(ranks, level + 1, levels));
  }

  ULPZERO_KERNEL static void complement(Held& held, const Words& where) {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) held[k] = held[k] ^ where;
  }

  ULPZERO_KERNEL static void order(Words& low, Words& high) {
    const Words least = smaller(low, high);
    high = larger(low, high);
    low = least;
  }

  /// Batcher's odd-even merge sort, from sorted runs of `run` slots up to runs of 2^levels.
  template <int run>
  ULPZERO_KERNEL static void sort_slots(Held& held, int levels) {
    if constexpr (run < slots) {
      if (log2_of<run> >= levels) return;
      merge_runs<run, run>(held);
      sort_slots<2 * run>(held, levels);
    }
  }

  template <int run, int distance>
  ULPZERO_KERNEL static void merge_runs(Held& held) {
    ULPZERO_UNROLL
    for (int k = 0; k < slots - distance; ++k) {
      const bool paired = ((k & distance) == 0) == (distance == run);
      if (paired && k / (2 * run) == (k + distance) / (2 * run)) order(held[k], held[k + distance]);
    }
    if constexpr (distance > 1) merge_runs<run, distance / 2>(held);
  }

  /// The stages of a bitonic merge whose partners differ in the low `bits` bits of their slot.
  template <int distance>
  ULPZERO_KERNEL static void merge_slots(Held& held, int bits) {
    if (log2_of<distance> < bits) {
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) {
        if ((k & distance) == 0) order(held[k], held[k + distance]);
      }
    }
    if constexpr (distance > 1) merge_slots<distance / 2>(held, bits);
  }

  /// The same for those of their lane.
  template <int distance>
  ULPZERO_KERNEL static void merge_lanes(Held& held, int bits) {
    if (log2_of<distance> < bits) {
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) {
        const Words other = shuffle_xor<distance>(held[k]);
        held[k] = select_by_lane<distance>(larger(held[k], other), smaller(held[k], other));
      }
    }
    if constexpr (distance > 1) merge_lanes<distance / 2>(held, bits);
  }

  int log_column_;  ///< Unless words are skewed.
  int log_tail_;    ///< Of a row's elements after its whole batches, rounded up.
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
