// Tiles on a GPU, real or emulated: each lane finds its own addresses.
#pragma once

#include <cstdint>

#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A pack in the widest pieces that make it up, which is what gets it moved in one instruction.
template <class T, int pack>
struct Packed {
  static constexpr int bytes = pack * sizeof(T);
  using Piece = std::conditional_t<(pack > 1), Word<T>, T>;
  static constexpr int per_piece = sizeof(Piece) / sizeof(T);

  alignas(bytes) Piece piece[pack / per_piece];

  [[nodiscard]] ULPZERO_KERNEL Word<T> get(int i) const {
    return static_cast<T>(piece[i / per_piece] >> (i % per_piece * 8 * sizeof(T)));
  }
  ULPZERO_KERNEL void add(int i, Word<T> word) {
    piece[i / per_piece] |= static_cast<Piece>(word << (i % per_piece * 8 * sizeof(T)));
  }
};

/// One lane's share of a tile.
struct LanePlace {
  int row;
  int first;   ///< Its first element in the row.
  int stride;  ///< From slot to slot.
  int slots;   ///< How many are covered.

  template <class Shape>
  ULPZERO_KERNEL LanePlace(Shape /*shape*/, const TileCover& cover, int lane)
      : row(lane >> cover.log_span),
        first((lane - (row << cover.log_span)) * Shape::pack),
        stride(Shape::pack << cover.log_span),
        slots(row < cover.rows ? covered_slots<Shape>(first, cover.count, cover.log_span) : 0) {}
};

/// Calls move(k, address) for each covered slot of this lane.
template <class Shape, class T, class Move>
ULPZERO_KERNEL void for_lane_slots(int lane, T* data, Index origin, Index step, Index row_stride,
                                   const TileCover& cover, const Move& move) {
  if (Shape::pack > 1) step = 1;
  const LanePlace place(Shape{}, cover, lane);
  // The first term is the same for every tile, and is kept apart so that it is computed once.
  std::uintptr_t address = address_of(data, place.row * row_stride + place.first * step) +
                           static_cast<std::uintptr_t>(origin) * sizeof(T);
  const int used = covered_slots<Shape>(0, cover.count, cover.log_span);
  const auto visit = [&](Index stride, bool full) {
    ULPZERO_UNROLL
    for (int k = 0; k < Shape::slots; ++k) {
      if (!full && Shape::pack == 1 && k > 0 && k % 4 == 0 && k >= used) break;
      if constexpr (Shape::in_registers) {  // A stride of 32 bits makes this one instruction.
        const Index offset = k * Index{static_cast<int>(stride * Index{sizeof(T)})};
        if (k < place.slots) move(k, address + static_cast<std::uintptr_t>(offset));
      } else {
        if (full || k < place.slots) move(k, address);
        address += static_cast<std::uintptr_t>(stride) * sizeof(T);
      }
    }
  };
  // Most tiles of a long row are full, and need no test for each slot. Many need no arithmetic.
  if constexpr (Shape::held == 0 && Shape::slots > 1 && Shape::pack == 1) {
    if (cover.count >= Shape::slots * place.stride && cover.rows >= lane_count >> cover.log_span) {
      if (step == 1 && place.stride == lane_count) return visit(lane_count, true);
      return visit(place.stride * step, true);
    }
  }
  visit(place.stride * step, false);
}

template <class T, int pack, int slots, class W>
ULPZERO_KERNEL void unpack(const Packed<T, pack> (&packs)[slots], W (&tile)[slots * pack], int lane) {
  ULPZERO_UNROLL
  for (int i = 0; i < slots * pack; ++i) set_lane(tile[i], lane, packs[i / pack].get(i % pack));
}

/// Element i of row r is data[origin + r * row_stride + i * step]. With packs, `step` is 1, and the
/// address of each row and the cover's count are multiples of a pack.
template <class Shape, class T, class W, int values>
ULPZERO_KERNEL void load_tile(W (&tile)[values], const T* data, Index origin, Index step,
                              Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    Packed<T, Shape::pack> packs[Shape::slots] = {};
    for_lane_slots<Shape>(lane, data, origin, step, row_stride, cover,
        [&](int k, std::uintptr_t from) { packs[k] = *global_pointer<const Packed<T, Shape::pack>>(from); });
    unpack(packs, tile, lane);
  });
}

/// Slot k of lane i is at data[find(i, k)], unless that is `nowhere`. `find` may be long: it is
/// compiled once, and all its answers are in before the first load, so that the loads overlap.
template <class Shape, class T, class W, int values, class Find>
ULPZERO_KERNEL void gather_tile(W (&tile)[values], const T* data, const Find& find) {
  each_lane([&](int lane) {
    Index offsets[Shape::slots];
    ULPZERO_KEEP_LOOP
    for (int k = 0; k < Shape::slots; ++k) offsets[k] = find(lane, k);
    Packed<T, Shape::pack> packs[Shape::slots] = {};
    ULPZERO_UNROLL
    for (int k = 0; k < Shape::slots; ++k) {
      if (offsets[k] != nowhere) packs[k] = *reinterpret_cast<const Packed<T, Shape::pack>*>(data + offsets[k]);
    }
    unpack(packs, tile, lane);
  });
}

template <class Shape, class T, class W, int values, int N>
ULPZERO_KERNEL void load_tile(W (&tile)[values], const T* data, Index origin,
                              const RaggedRow<N>& row, Index row_stride, const TileCover& cover) {
  gather_tile<Shape>(tile, data, [&](int lane, int k) {
    const LanePlace place(Shape{}, cover, lane);
    if (k >= place.slots) return nowhere;
    const Spot<N> spot = row.walk.at(row.first + place.first + k * place.stride);
    return origin + place.row * row_stride + spot.offset[row.operand];
  });
}

template <class Shape, class T, class W, int values>
ULPZERO_KERNEL void store_tile(const W (&tile)[values], T* data, Index origin, Index step,
                               Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    Packed<T, Shape::pack> packs[Shape::slots] = {};
    ULPZERO_UNROLL
    for (int i = 0; i < values; ++i) packs[i / Shape::pack].add(i % Shape::pack, lane_of(tile[i], lane));
    for_lane_slots<Shape>(lane, data, origin, step, row_stride, cover,
        [&](int k, std::uintptr_t to) {
      // A streamed row is read several times, and its results must not push it out of the cache.
      if constexpr (Shape::held == 0 && Shape::slots > 1 && Shape::pack == 1) {
        store_once(to, packs[k].piece[0]);
      } else {
        *global_pointer<Packed<T, Shape::pack>>(to) = packs[k];
      }
    });
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
