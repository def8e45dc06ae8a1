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
  int rows;   ///< Left along the lanes' loop, or more than a block holds.
  int tiles;  ///< 0 if the group has nothing to do.
};

template <int N>
struct RowGeometry {
  Walk<N> outer;
  Walk<N> along;
  Index lane_stride[N];
  Index set_stride[N];
  Index lane_extent;
  Index set_extent;
  Index length;
  Index items;
  Divider blocks;
  Divider chunks;
  int log_span;
  int log_members;
  int members;
  int team_items;
  int block_sets;
  int set_rows;
  int tiles;

  RowGeometry() = default;
  [[gnu::noinline]] explicit RowGeometry(const RowCut& cut)
      : outer(cut.outer),
        along(cut.along),
        lane_stride{},
        set_stride{},
        lane_extent(cut.lanes.extent),
        set_extent(cut.sets.extent),
        length(cut.along.iterations()),
        items(cut.items()),
        blocks(cut.blocks),
        chunks(cut.chunks),
        log_span(cut.log_span),
        log_members(log2_up(cut.members)),
        members(cut.members),
        team_items(cut.team_items),
        block_sets(cut.block_sets),
        set_rows(cut.set_rows),
        tiles(cut.tiles) {
    for (int i = 0; i < N; ++i) {
      lane_stride[i] = cut.lanes.stride[i];
      set_stride[i] = cut.sets.stride[i];
    }
  }

  [[nodiscard]] Index tasks() const { return divide_up(items, team_items); }
  [[nodiscard]] int groups() const { return ((team_items - 1) << log_members) + members; }

  /// `whole` promises that there is one chunk.
  template <int values, bool whole>
  [[nodiscard]] ULPZERO_KERNEL RowPlace<N> locate(Index task, int group) const {
    RowPlace<N> place;
    place.member = group & ((1 << log_members) - 1);
    const Index item = task * team_items + (group >> log_members);
    const bool active = item < items && place.member < members;
    const auto [rest, block] = blocks.divide(lesser(item, items - 1));
    const auto [rank, chunk] = whole ? Divider::Result{rest, 0} : chunks.divide(rest);

    const Index first_set = block * block_sets;
    const Spot<N> spot = outer.at(rank);
    for (int i = 0; i < N; ++i) place.offset[i] = spot.offset[i] + first_set * set_stride[i];
    place.chunk = chunk;
    place.sets = active ? static_cast<int>(lesser<Index>(set_extent - first_set, block_sets)) : 0;
    place.rows = static_cast<int>(lesser<Index>(lane_extent - first_set * set_rows, 1 << 20));

    const int log_tile = log_span + log2_of<values>;
    place.position = ((chunk * members + place.member) * tiles) << log_tile;
    const Index left = (length - place.position + (Index{1} << log_tile) - 1) >> log_tile;
    place.tiles = active && left > 0 ? static_cast<int>(lesser<Index>(left, tiles)) : 0;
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
