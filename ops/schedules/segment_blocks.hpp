// For running sums: the totals of all full, aligned blocks of each segment, from the size of a
// piece up. Each is kept under the number of the window of its own size in which it starts.
#pragma once

#include <ulpzero/ops/schedules/segment_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The input and its totals. A column is `pack` elements wide.
template <class T, int pack>
struct ScanBlocks {
  using C = Compute<T>;
  using Values = PackOf<C, pack>;
  using Shape = shapes::SegmentScans<sizeof(C)>;
  static constexpr int log_piece = Shape::log_piece;

  Segments segments;
  WindowOwners owners;
  Alarm unless;
  const Unsigned<sizeof(T)>* in;
  Index in_stride;
  Walk<2> columns;
  Divider width;
  Word<C>* totals;

  /// Of 2^level pieces.
  [[nodiscard]] ULPZERO_FN Index windows(int level) const {
    return segments.entries >> log_piece >> level;
  }
  /// The number of the first total of a level.
  [[nodiscard]] ULPZERO_FN Index base(int level) const {
    return 2 * windows(0) - (2 * windows(0) >> level);
  }
  [[nodiscard]] ULPZERO_KERNEL Word<C>* total(Index number, Index column) const {
    return totals + (number * width.divisor() + column) * pack;
  }
  /// The number of the total of the block that starts at this entry.
  [[nodiscard]] ULPZERO_KERNEL Index block(int level, Index entry) const {
    return base(level) + (entry >> (log_piece + level));
  }
};

/// Makes the totals of level 0 from the input, or of the levels after `below` from those of that.
template <class T, int pack>
struct BlockTotalsKernel {
  using Blocks = ScanBlocks<T, pack>;
  using C = typename Blocks::C;
  using bounds = typename Blocks::Shape;

  Blocks blocks;
  int below;  ///< -1 for the input.
  Index items;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(blocks.unless)) return;
    for_items(team, task, items, [&](Index item) {
      const auto [number, column] = blocks.width.divide(item);
      make(blocks.base(below + 1) + number, column);
    });
  }

 private:
  ULPZERO_KERNEL void make(Index number, Index column) const {
    int level = below + 1;
    while (number >= blocks.base(level + 1)) ++level;
    const Index window = number - blocks.base(level);
    if (window >= blocks.windows(level)) return;
    const Index size = Index{1} << (Blocks::log_piece + level);
    const Range range =
        full_chunk(blocks.segments.range(blocks.owners.of((window + 1) * size - 1)), window, size);
    if (range.begin == range.end) return;

    typename Blocks::Values total;
    if (below < 0) {
      const auto* const first =
          blocks.in + (range.begin * blocks.in_stride + blocks.columns.at(column).offset[0]);
      total = fold_few<Add<C>, Blocks::log_piece>(1 << Blocks::log_piece, [&](int i) {
        return load_pack<T, pack>(first + i * blocks.in_stride);
      });
    } else {
      const Index first = blocks.block(below, range.begin);
      total = fold_few<Add<C>, bounds::log_fan>(1 << (level - below), [&](int i) {
        return load_pack<C, pack>(blocks.total(first + i, column));
      });
    }
    store_pack<C, pack>(blocks.total(number, column), total);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
