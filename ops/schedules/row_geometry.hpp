// A RowCut in the form that a kernel needs: from a task to the rows and tiles of each group.
#pragma once

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/ops/schedules/row_plan.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// One group's share of a task.
template <int N>
struct RowPlace {
  Index offset[N];  ///< Of its first row.
  Index position;   ///< Of its first element in each row.
  Index chunk;
  int member;
  int sets;
  int rows;   ///< Along the lanes' loop, from the first of its first set.
  int tiles;  ///< 0 if the group has nothing to do.
};

template <int N>
struct RowGeometry {
  Walk<N> along;  ///< And the outer loops.
  Index lane_stride[N];
  Index set_stride[N];
  Index block_stride[N];
  Index length;
  Index items;
  Divider blocks;
  Divider chunks;
  int log_span;
  int log_members;
  int members;
  int team_items;
  int block_sets;
  int last_sets;
  int set_rows;
  int block_rows;
  int last_rows;
  int tiles;
  bool streams;

  RowGeometry() = default;
  [[gnu::noinline]] explicit RowGeometry(const RowCut& cut)
      : along(cut.along, cut.outer),
        lane_stride{},
        set_stride{},
        block_stride{},
        length(cut.along.iterations()),
        items(cut.items()),
        blocks(cut.blocks),
        chunks(cut.chunks),
        log_span(cut.log_span),
        log_members(log2_up(cut.members)),
        members(cut.members),
        team_items(cut.team_items),
        block_sets(cut.block_sets),
        last_sets(static_cast<int>(cut.sets.extent - (cut.blocks - 1) * block_sets)),
        set_rows(cut.set_rows),
        block_rows(set_rows > 0 ? block_sets * set_rows : static_cast<int>(cut.lanes.extent)),
        last_rows(static_cast<int>(cut.lanes.extent - (cut.blocks - 1) * block_sets * set_rows)),
        tiles(cut.tiles),
        streams(cut.streams) {
    for (int i = 0; i < N; ++i) {
      lane_stride[i] = cut.lanes.stride[i];
      set_stride[i] = cut.sets.stride[i];
      block_stride[i] = set_stride[i] * block_sets;
    }
  }

  /// With `one_tile`, each group has one tile of rows that are not cut into chunks.
  template <int values, bool one_tile>
  [[nodiscard]] ULPZERO_KERNEL RowPlace<N> locate(Index task, int group) const {
    RowPlace<N> place{};
    place.member = group & ((1 << log_members) - 1);
    Index block = task * team_items + (group >> log_members);
    const bool active = block < items && place.member < members;
    if (block >= blocks.divisor()) {  // Most shapes have one loop over rows, and need no division.
      Divider::Result split = blocks.divide(lesser(block, items - 1));
      block = split.remainder;
      if (!one_tile && chunks.divisor() > 1) {
        split = chunks.divide(split.quotient);
        place.chunk = split.remainder;
      }
      const Spot<N> spot = along.outer_at(split.quotient);
      for (int i = 0; i < N; ++i) place.offset[i] = spot.offset[i];
    }

    for (int i = 0; i < N; ++i) place.offset[i] += block * block_stride[i];
    const bool last = block == blocks.divisor() - 1;
    place.sets = !active ? 0 : last ? last_sets : block_sets;
    place.rows = last ? last_rows : block_rows;

    const int log_tile = log_span + log2_of<values>;
    if constexpr (one_tile) {
      place.position = place.member << log_tile;
    } else {
      const Index first_tile = (place.chunk * members + place.member) * tiles;
      place.position = first_tile << log_tile;
      const Index left = ((length - 1) >> log_tile) + 1 - first_tile;
      place.tiles = active && left > 0 ? static_cast<int>(lesser<Index>(left, tiles)) : 0;
    }
    return place;
  }

  [[nodiscard]] ULPZERO_KERNEL Index origin(const RowPlace<N>& place, int set, int operand) const {
    return place.offset[operand] + set * set_stride[operand];
  }

  [[nodiscard]] ULPZERO_KERNEL int rows_in(const RowPlace<N>& place, int set) const {
    return set < place.sets ? place.rows - set * set_rows : 0;
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
