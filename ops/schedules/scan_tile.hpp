// The scan within one tile.
//
// The prefix that ends at position i is x[i], joined in turn with the total of each aligned block
// that is a left sibling of one that holds i, from the smallest block to the largest. There is one
// for each set bit of i. Starting from the identity in place of x[i] gives the prefix that ends at
// i - 1, so an exclusive scan moves no values.
#pragma once

#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Joins the total of a left sibling to each of `count` values.
template <class Fold, int count, class V>
ULPZERO_KERNEL void prepend(const V& sibling, V* values) {
  ULPZERO_UNROLL
  for (int i = 0; i < count; ++i) values[i] = Fold::join(sibling, values[i]);
}

/// Scans `parts` neighbouring parts of `width` values, from part `first` on, and returns their
/// total. scan_part(i) does the same for part i alone. The scan starts afresh every `period` parts.
template <class Fold, int parts, int width, class V, class ScanPart>
ULPZERO_KERNEL V scan_parts(V* values, int period, const ScanPart& scan_part, int first = 0) {
  if constexpr (parts == 1) {
    return scan_part(first);
  } else {
    constexpr int half = parts / 2;
    const V left = scan_parts<Fold, half, width>(values, period, scan_part, first);
    const V right = scan_parts<Fold, half, width>(values, period, scan_part, first + half);
    if (parts <= period) prepend<Fold, half * width>(left, values + (first + half) * width);
    return Fold::join(left, right);
  }
}

/// Scans each of `slots` slots over the lanes of a row, given the totals of its packs.
template <class Fold, int pack, int distance = 1, class V, int slots>
ULPZERO_KERNEL void scan_lanes(V* values, V (&totals)[slots], int log_span) {
  if constexpr (distance < lane_count) {
    if (past_span<distance>(log_span)) return;
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) {
      const V sibling = shuffle_xor<distance>(totals[k]);
      totals[k] = Fold::join(totals[k], sibling);
      ULPZERO_UNROLL
      for (int i = k * pack; i < (k + 1) * pack; ++i) {
        values[i] = select_by_lane<distance>(Fold::join(sibling, values[i]), values[i]);
      }
    }
    scan_lanes<Fold, pack, 2 * distance>(values, totals, log_span);
  }
}

/// Replaces terms by their prefixes within the tile, in layers of `depth` slots. Returns the totals
/// of the rows, if there is one layer.
template <class Fold, class Shape, class V>
ULPZERO_KERNEL V scan_tile(V (&tile)[Shape::values], int log_span, int depth, bool exclusive) {
  constexpr int pack = Shape::pack;
  constexpr int batch = Shape::batch;
  const auto scan_batch = [&](int number) {
    V* const values = tile + number * batch * pack;
    V terms[batch * pack];
    ULPZERO_UNROLL
    for (int i = 0; i < batch * pack; ++i) {
      terms[i] = values[i];
      if (exclusive) values[i] = V(Fold::identity);
    }
    V totals[batch];
    ULPZERO_UNROLL
    for (int k = 0; k < batch; ++k) {
      const auto term = [&](int i) { return terms[k * pack + i]; };
      totals[k] = scan_parts<Fold, pack, 1>(values + k * pack, pack, term);
    }
    scan_lanes<Fold, pack>(values, totals, log_span);
    return scan_parts<Fold, batch, pack>(values, depth, [&](int k) { return totals[k]; });
  };
  return scan_parts<Fold, Shape::slots / batch, batch * pack>(tile, depth / batch, scan_batch);
}

/// Joins `start` to the first value of each row, in a tile at position 0.
template <class Fold, class Shape, class V>
ULPZERO_KERNEL void start_rows(V (&tile)[Shape::values], int log_span, int depth, const V& start) {
  const V edge = select((lane_numbers() & ((1 << log_span) - 1)) == 0, start, V(Fold::identity));
  ULPZERO_UNROLL
  for (int k = 0; k < Shape::slots; ++k) {
    if ((k & (depth - 1)) == 0) prepend<Fold, 1>(edge, tile + k * Shape::pack);
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
