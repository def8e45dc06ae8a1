// Sorts each row of a tile of 32-bit words, in a team's scratch, by a merging network.
//
// Rows are padded to a power of two and numbered through, and that sequence is cut into columns,
// one for each lane. Most comparisons are then between two words of one lane, and cost a minimum
// and a maximum; only the last levels also compare across lanes. A lane holds a few slots of its
// column at a time, and makes every comparison that it can among them.
//
// A bitonic merge wants every second run to descend. Such runs are kept complemented, so that all
// comparisons point the same way.
#pragma once

#include <cstdint>

#include <ulpzero/backends/sorting.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct Network {
  static constexpr int slots = shapes::Network::slots;
  static constexpr int log_slots = log2_of<slots>;
  static constexpr int log_lanes = log2_of<lane_count>;
  static constexpr bool skewed = shapes::Network::skewed;
  using Words = Lanes<std::uint32_t>;
  using Held = Words[slots];

  int log_row;
  int log_tile;
  int log_column;

  Network() = default;
  /// A tile has at least one row, and fills the slots of one group.
  Network(int log_of_row, int log_of_tile)
      : log_row(log_of_row),
        log_tile(log_of_tile),
        log_column(greater(int{log_slots}, log_row - log_lanes)) {}

  /// What the groups share out: `slots` words for each lane.
  [[nodiscard]] ULPZERO_FN int batches() const { return 1 << (log_tile - log_slots - log_lanes); }

  // The next two take the number of an element of the tile. For two numbers with no bit in common,
  // what they give for the sum is the sum of what they give.

  /// Its index in an array that lanes read down their columns. V is a word, or lanes of them.
  template <class V>
  [[nodiscard]] ULPZERO_FN V home(const V& number) const {
    if constexpr (skewed) return number + (number >> log_column);
    return number;
  }
  /// The index of its word.
  [[nodiscard]] ULPZERO_KERNEL int place(int number) const {
    if constexpr (skewed) return home(number);
    return (number & ((1 << log_column) - 1)) * slot_pitch() + (number >> log_column);
  }

  /// The length of an array for either of those.
  [[nodiscard]] ULPZERO_FN int size() const { return home(1 << log_tile); }

  /// Has edit(held, ranks) make each batch of words, and sorts each row. `ranks` are the numbers of
  /// the first slot, and `held` starts with the old words if `again`. Ends with a barrier.
  template <class Edit>
  ULPZERO_KERNEL void sort(Team& team, std::uint32_t* words, bool again, const Edit& edit) const {
    // If a lane holds its whole column, nothing needs to go through scratch.
    const int held_levels = log_column == log_slots ? log_row : log_slots;
    for_batches(team, 0, [&](int first, const Words& ranks) {
      Held held;
      if (again) load(held, words + first, 0);
      edit(held, ranks);
      if (log_row > log_slots) complement(held, descends(ranks, log_slots));
      sort_slots<1>(held);
      turn(held, ranks, log_slots);
      ULPZERO_KEEP_LOOP
      for (int level = log_slots + 1; level <= held_levels; ++level) {
        merge_lanes<lane_count / 2>(held, level - log_slots);
        merge_slots<slots / 2>(held, log_slots);
        turn(held, ranks, level);
      }
      store(held, words + first, 0);
    });
    team.barrier();

    ULPZERO_KEEP_LOOP
    for (int level = held_levels + 1; level <= log_row; ++level) {
      int lane_bits = greater(level - log_column, 0);
      ULPZERO_KEEP_LOOP
      for (int bits = level - lane_bits; bits > 0; bits -= log_slots, lane_bits = 0) {
        const int low = greater(bits - log_slots, 0);
        for_batches(team, low, [&](int first, const Words& ranks) {
          Held held;
          load(held, words + first, low);
          if (lane_bits > 0) merge_lanes<lane_count / 2>(held, lane_bits);
          merge_slots<slots / 2>(held, bits - low);
          if (low == 0) turn(held, ranks, level);
          store(held, words + first, low);
        });
        team.barrier();
      }
    }
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL int slot_pitch() const {
    return skewed ? 1 : 1 << (log_tile - log_column);
  }
  [[nodiscard]] ULPZERO_KERNEL int column_pitch() const {
    return skewed ? (1 << log_column) + 1 : 1;
  }

  /// Calls f(place, ranks) with the first word of each batch, whose slots are 2^low apart.
  template <class F>
  ULPZERO_KERNEL void for_batches(Team& team, int low, const F& f) const {
    const int log_in_column = log_column - log_slots;
    const int count = batches();
    team.each([&](int group) {
      for (int batch = group; batch < count; batch += team.groups()) {
        const int column = batch >> log_in_column << log_lanes;
        const int within = batch & ((1 << log_in_column) - 1);
        const int slot = (within >> low << (low + log_slots)) | (within & ((1 << low) - 1));
        f(slot * slot_pitch() + column * column_pitch(),
          reinterpret<std::uint32_t>(((lane_numbers() + column) << log_column) + slot));
      }
    });
  }

  ULPZERO_KERNEL void load(Held& held, const std::uint32_t* from, int low) const {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      held[k] = read_lanes(from + k * (slot_pitch() << low), column_pitch());
  }

  ULPZERO_KERNEL void store(const Held& held, std::uint32_t* to, int low) const {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      write_lanes(to + k * (slot_pitch() << low), column_pitch(), held[k]);
  }

  /// All ones where the run of 2^level words that holds a rank is to descend.
  [[nodiscard]] ULPZERO_KERNEL Words descends(const Words& ranks, int level) const {
    return Words(0U) - ((ranks >> level) & Words(level < log_row ? 1U : 0U));
  }

  /// From the directions of one level to those of the next.
  ULPZERO_KERNEL void turn(Held& held, const Words& ranks, int level) const {
    if (level < log_row) complement(held, descends(ranks, level) ^ descends(ranks, level + 1));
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

  /// Batcher's odd-even merge sort, from sorted runs of `run` slots up to the length of a row.
  template <int run>
  ULPZERO_KERNEL void sort_slots(Held& held) const {
    if constexpr (run < slots) {
      if (log2_of<run> >= log_row) return;
      merge_runs<run, run>(held);
      sort_slots<2 * run>(held);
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
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
