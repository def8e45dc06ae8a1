// The tree over runs of terms that are staged in team scratch, by one group.
#pragma once

#include <cstdint>

#include <ulpzero/backends/strands.hpp>
#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Over one run, a block of `slots` terms in each lane at a time. `passing(first, count)` is told
/// of each block.
template <class Fold, int slots, class T, int size, class Passing>
ULPZERO_KERNEL T fold_run(Staged<T, size>& terms, int first, int count, const Passing& passing) {
  constexpr int block = slots * lane_count;
  constexpr int levels = log2_of<size / block>;
  const auto fold_block = [&](int covered) {
    passing(first, block);
    Lanes<T> tile[slots];
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      tile[k] = terms.lanes(first, k * lane_count, covered, Fold::identity);
    return lane_of(fold_slots<Fold>(tile, log2_of<lane_count>), 0);
  };
  T waiting[levels] = {};
  const auto level = [&](int i) -> T& { return waiting[i]; };
  unsigned number = 0;
  ULPZERO_KEEP_LOOP
  for (; count > block; first += block, count -= block, ++number)
    count_in_few<Fold, levels>(fold_block(block), number, false, level);
  return count_in_few<Fold, levels>(fold_block(count), number, true, level);
}

/// Lane i gets the tree over the lanes of row(i), for `rows` = all lanes. Two rows share out their
/// lanes as they are folded, so that takes one shuffle a row.
template <class Fold, int rows, class Row>
ULPZERO_KERNEL auto fold_across(const Row& row, int first = 0) -> decltype(row(0)) {
  if constexpr (rows == 1) {
    return row(first);
  } else {
    constexpr int half = rows / 2;
    const auto lower = fold_across<Fold, half>(row, first);
    const auto upper = fold_across<Fold, half>(row, first + half);
    return Fold::join(select_by_lane<half>(upper, lower),
                      shuffle_xor<half>(select_by_lane<half>(lower, upper)));
  }
}

/// Lane i gets the tree over a run of counts[i] terms from firsts[i] on. None is longer than
/// `longest`, nor that than `slots` terms for each lane.
template <class Fold, int slots, class T, int size>
ULPZERO_KERNEL Lanes<T> fold_short_runs(Staged<T, size>& terms, const std::uint16_t* firsts,
                                        const std::uint32_t* counts, int longest) {
  Lanes<T> total(Fold::identity);
  Lanes<T> waiting[log2_of<slots>];
  for (Lanes<T>& level : waiting) level = total;
  ULPZERO_KEEP_LOOP
  for (int done = 0; done < longest; done += lane_count) {
    const auto row = [&](int i) {
      return terms.lanes(firsts[i], done, static_cast<int>(counts[i]), Fold::identity);
    };
    total = count_in_few<Fold, log2_of<slots>>(
        fold_across<Fold, lane_count>(row), static_cast<unsigned>(done) / lane_count,
        done + lane_count >= longest, [&](int i) -> Lanes<T>& { return waiting[i]; });
  }
  return total;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
