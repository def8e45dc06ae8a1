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
  int left;    ///< Elements from its first to the end of the cover.

  ULPZERO_KERNEL LanePlace(const TileCover& cover, int lane, int pack)
      : row(lane >> cover.log_span),
        first((lane - (row << cover.log_span)) * pack),
        stride(pack << cover.log_span),
        left(row < cover.rows ? cover.count - first : 0) {}

  [[nodiscard]] ULPZERO_KERNEL bool covers(int slot) const { return slot * stride < left; }
};

/// The address of data[offset], as an integer: that of an uncovered slot may be outside the tensor.
template <class T>
ULPZERO_KERNEL std::uintptr_t address_of(T* data, Index offset) {
  return reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uintptr_t>(offset) * sizeof(T);
}

/// Calls move(k, address) for each covered slot of this lane. A large tile that is full needs no
/// test for each slot, and one that is contiguous no arithmetic either.
template <int pack, int slots, class T, class Move>
ULPZERO_KERNEL void for_lane_slots(int lane, T* data, Index origin, Index step, Index row_stride,
                                   const TileCover& cover, const Move& move) {
  if (pack > 1) step = 1;
  const LanePlace place(cover, lane, pack);
  // The first term is the same for every tile, and is kept apart so that it is computed once.
  std::uintptr_t address = address_of(data, place.row * row_stride + place.first * step) +
                           static_cast<std::uintptr_t>(origin) * sizeof(T);
  const auto visit = [&](Index stride, bool full) {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) {
      if (full || place.covers(k)) move(k, address);
      address += static_cast<std::uintptr_t>(stride) * sizeof(T);
    }
  };
  if constexpr (slots >= 8 && pack == 1) {
    if (cover.count >= slots * place.stride && cover.rows >= lane_count >> cover.log_span) {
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
template <int pack, class T, class W, int values>
ULPZERO_KERNEL void load_tile(W (&tile)[values], const T* data, Index origin, Index step,
                              Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    Packed<T, pack> packs[values / pack] = {};
    for_lane_slots<pack, values / pack>(lane, data, origin, step, row_stride, cover,
        [&](int k, std::uintptr_t from) { packs[k] = *global_pointer<const Packed<T, pack>>(from); });
    unpack(packs, tile, lane);
  });
}

/// Slot k of lane i is at data[find(i, k)], unless that is `nowhere`. `find` may be long: it is
/// compiled once, and all its answers are in before the first load, so that the loads overlap.
template <int pack, class T, class W, int values, class Find>
ULPZERO_KERNEL void gather_tile(W (&tile)[values], const T* data, const Find& find) {
  each_lane([&](int lane) {
    Index offsets[values / pack];
    ULPZERO_KEEP_LOOP
    for (int k = 0; k < values / pack; ++k) offsets[k] = find(lane, k);
    Packed<T, pack> packs[values / pack] = {};
    ULPZERO_UNROLL
    for (int k = 0; k < values / pack; ++k) {
      if (offsets[k] != nowhere) packs[k] = *reinterpret_cast<const Packed<T, pack>*>(data + offsets[k]);
    }
    unpack(packs, tile, lane);
  });
}

template <int pack, class T, class W, int values, int N>
ULPZERO_KERNEL void load_tile(W (&tile)[values], const T* data, Index origin,
                              const RaggedRow<N>& row, Index row_stride, const TileCover& cover) {
  gather_tile<pack>(tile, data, [&](int lane, int k) {
    const LanePlace place(cover, lane, pack);
    if (!place.covers(k)) return nowhere;
    const Spot<N> spot = row.walk.at(row.first + place.first + k * place.stride);
    return origin + place.row * row_stride + spot.offset[row.operand];
  });
}

template <int pack, class T, class W, int values>
ULPZERO_KERNEL void store_tile(const W (&tile)[values], T* data, Index origin, Index step,
                               Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    Packed<T, pack> packs[values / pack] = {};
    ULPZERO_UNROLL
    for (int i = 0; i < values; ++i) packs[i / pack].add(i % pack, lane_of(tile[i], lane));
    for_lane_slots<pack, values / pack>(lane, data, origin, step, row_stride, cover,
        [&](int k, std::uintptr_t to) { *global_pointer<Packed<T, pack>>(to) = packs[k]; });
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
