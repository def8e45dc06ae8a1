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

/// Loads this lane's slots in turn from next(k), if covered(k).
template <int pack, class T, class W, int values, class Next, class Covered>
ULPZERO_KERNEL void load_lane(W (&tile)[values], int lane, const Next& next, const Covered& covered) {
  Packed<T, pack> packs[values / pack] = {};
  ULPZERO_UNROLL
  for (int k = 0; k < values / pack; ++k) {
    const auto* const from = next(k);
    if (covered(k)) packs[k] = *from;
  }
  ULPZERO_UNROLL
  for (int i = 0; i < values; ++i) set_lane(tile[i], lane, packs[i / pack].get(i % pack));
}

/// The addresses of one lane's slots, in turn. They are integers because those of uncovered slots
/// may lie outside the tensor.
template <class P>
class SlotCursor {
 public:
  template <class T>
  ULPZERO_KERNEL SlotCursor(T* data, Index first, Index stride)
      : address_(reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uintptr_t>(first) * sizeof(T)),
        stride_(static_cast<std::uintptr_t>(stride) * sizeof(T)) {}

  ULPZERO_KERNEL P* next() {
    P* const slot = global_pointer<P>(address_);
    address_ += stride_;
    return slot;
  }

 private:
  std::uintptr_t address_;
  std::uintptr_t stride_;
};

/// Element i of row r is data[origin + r * row_stride + i * step]. With packs, `step` is 1, and the
/// address of each row and the cover's count are multiples of a pack.
template <int pack, class T, class W, int values>
ULPZERO_KERNEL void load_tile(W (&tile)[values], const T* data, Index origin, Index step,
                              Index row_stride, const TileCover& cover) {
  if (pack > 1) step = 1;
  each_lane([&](int lane) {
    const LanePlace place(cover, lane, pack);
    SlotCursor<const Packed<T, pack>> cursor(data, origin + place.row * row_stride + place.first * step, place.stride * step);
    load_lane<pack, T>(
        tile, lane, [&](int /*k*/) { return cursor.next(); }, [&](int k) { return place.covers(k); });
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
    load_lane<pack, T>(
        tile, lane, [&](int k) { return SlotCursor<const Packed<T, pack>>(data, offsets[k], 0).next(); },
        [&](int k) { return offsets[k] != nowhere; });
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
  if (pack > 1) step = 1;
  each_lane([&](int lane) {
    const LanePlace place(cover, lane, pack);
    SlotCursor<Packed<T, pack>> cursor(data, origin + place.row * row_stride + place.first * step, place.stride * step);
    ULPZERO_UNROLL
    for (int k = 0; k < values / pack; ++k) {
      Packed<T, pack> packed = {};
      ULPZERO_UNROLL
      for (int i = 0; i < pack; ++i) packed.add(i, lane_of(tile[k * pack + i], lane));
      Packed<T, pack>* const to = cursor.next();
      if (place.covers(k)) *to = packed;
    }
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
