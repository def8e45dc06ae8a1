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
  static constexpr int per_piece = pack > 1 && sizeof(T) < 4 ? 4 / sizeof(T) : 1;

  alignas(bytes) Piece piece[pack / per_piece];

  [[nodiscard]] ULPZERO_KERNEL Word<T> get(int i) const {
    return static_cast<T>(piece[i / per_piece] >> (i % per_piece * 8 * sizeof(T)));
  }
  ULPZERO_KERNEL void add(int i, Word<T> word) {
    piece[i / per_piece] |= static_cast<Piece>(word << (i % per_piece * 8 * sizeof(T)));
  }
};

/// Neighbouring values in code that runs as one lane.
template <class C, int pack>
struct PackOf {
  alignas(pack * sizeof(C)) C value[pack];

  PackOf() = default;
  ULPZERO_KERNEL explicit PackOf(C all) {
    for (C& each : value) each = all;
  }
  ULPZERO_KERNEL PackOf operator+(PackOf other) const {
    for (int i = 0; i < pack; ++i) other.value[i] += value[i];
    return other;
  }
};

/// The values of `pack` elements of type T, at an address aligned to their size.
template <class T, int pack>
ULPZERO_KERNEL PackOf<Compute<T>, pack> load_pack(const Unsigned<sizeof(T)>* from) {
  const auto packed = *reinterpret_cast<const Packed<Unsigned<sizeof(T)>, pack>*>(from);
  PackOf<Compute<T>, pack> values;
  for (int i = 0; i < pack; ++i) values.value[i] = decode<T>(packed.get(i));
  return values;
}

template <class T, int pack>
ULPZERO_KERNEL void store_pack(Unsigned<sizeof(T)>* to, const PackOf<Compute<T>, pack>& values) {
  Packed<Unsigned<sizeof(T)>, pack> packed = {};
  for (int i = 0; i < pack; ++i) packed.add(i, encode<T>(values.value[i]));
  *reinterpret_cast<decltype(packed)*>(to) = packed;
}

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
    constexpr int together = Shape::pack == 1 ? lesser(Shape::slots, 4) : Shape::slots;
    const std::uintptr_t bytes = static_cast<std::uintptr_t>(stride) * sizeof(T);
    ULPZERO_UNROLL
    for (int first = 0; first < Shape::slots; first += together) {
      if (!full && first > 0 && first >= used) continue;
      ULPZERO_UNROLL
      for (int k = first; k < first + together; ++k, address += bytes) {
        if (full || k < place.slots) move(k, address);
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

/// Calls load(put), which calls put(k, address) for each slot of this lane that it wants filled.
template <class Shape, class T, class W, class Load>
ULPZERO_KERNEL void fill_lane(W (&tile)[Shape::values], int lane, const Load& load) {
  using Slot = Packed<T, Shape::pack>;
  Slot slots[Shape::slots] = {};
  load([&](int k, std::uintptr_t from) { slots[k] = *global_pointer<const Slot>(from); });
  ULPZERO_UNROLL
  for (int i = 0; i < Shape::values; ++i)
    set_lane(tile[i], lane, slots[i / Shape::pack].get(i % Shape::pack));
}

/// Calls move(k, address) for each slot k of this lane that is at data[find(k)], and not `nowhere`.
/// `find` may be long: it is compiled once, and all its answers are in before the first move, so
/// that loads overlap.
template <class Shape, class T, class Find, class Move>
ULPZERO_KERNEL void for_found_slots(T* data, const Find& find, const Move& move) {
  Index offsets[Shape::slots];
  ULPZERO_KEEP_LOOP
  for (int k = 0; k < Shape::slots; ++k) offsets[k] = find(k);
  ULPZERO_UNROLL
  for (int k = 0; k < Shape::slots; ++k) {
    if (offsets[k] != nowhere) move(k, address_of(data, offsets[k]));
  }
}

/// Slot k of lane i is at data[find(i, k)], unless that is `nowhere`.
template <class Shape, class T, class W, class Find>
ULPZERO_KERNEL void gather_tile(W (&tile)[Shape::values], const T* data, const Find& find) {
  each_lane([&](int lane) {
    fill_lane<Shape, T>(tile, lane, [&](const auto& put) {
      for_found_slots<Shape>(data, [&](int k) { return find(lane, k); }, put);
    });
  });
}

/// `for_lane_slots`, for a ragged row.
template <class Shape, class T, int N, class Move>
ULPZERO_KERNEL void for_lane_slots(int lane, T* data, Index origin, const RaggedRow<N>& row,
                                   Index row_stride, const TileCover& cover, const Move& move) {
  const LanePlace place(Shape{}, cover, lane);
  if (!row.walk.in_plane(row.first, cover.count)) {
    const auto find = [&](int k) {
      if (k >= place.slots) return nowhere;
      const Spot<N> spot = row.walk.at(row.first + place.first + k * place.stride);
      return origin + place.row * row_stride + spot.offset[row.operand];
    };
    return for_found_slots<Shape>(data, find, move);
  }
  // The lines are evenly spaced, so each end of a line throws the address off by the same distance.
  const Index step = row.walk.step(row.operand);
  const auto jump = static_cast<std::uintptr_t>(row.walk.jump(row.operand)) * sizeof(T);
  const auto line =
      static_cast<unsigned>(lesser<Index>(row.walk.line(), Shape::values * lane_count));
  unsigned into_line = line - static_cast<unsigned>(row.start.run) + place.first;
  const std::uintptr_t jumped = into_line / line * jump;
  into_line %= line;
  const std::uintptr_t slot_jump = place.stride / line * jump;
  const unsigned slot_rest = place.stride % line;
  std::uintptr_t address = address_of(data, origin + row.start.offset[row.operand] +
                                                place.row * row_stride + place.first * step) +
                           jumped;
  const std::uintptr_t stride =
      static_cast<std::uintptr_t>(place.stride * step) * sizeof(T) + slot_jump;
  ULPZERO_UNROLL
  for (int k = 0; k < Shape::slots; ++k) {
    if (k < place.slots) move(k, address);
    address += stride;
    into_line += slot_rest;
    if (into_line >= line) {
      into_line -= line;
      address += jump;
    }
  }
}

/// Element i of row r is data[origin + r * row_stride + i * step], unless `step` is a RaggedRow.
/// With packs, the step is 1, and the address of each row and the cover's count are multiples of a
/// pack.
template <class Shape, class T, class W, class Step>
ULPZERO_KERNEL void load_tile(W (&tile)[Shape::values], const T* data, Index origin,
                              const Step& step, Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    fill_lane<Shape, T>(tile, lane, [&](const auto& put) {
      for_lane_slots<Shape>(lane, data, origin, step, row_stride, cover, put);
    });
  });
}

template <class Shape, class T, class W, int values, class Step>
ULPZERO_KERNEL void store_tile(const W (&tile)[values], T* data, Index origin, const Step& step,
                               Index row_stride, const TileCover& cover) {
  each_lane([&](int lane) {
    Packed<T, Shape::pack> packs[Shape::slots] = {};
    ULPZERO_UNROLL
    for (int i = 0; i < values; ++i)
      packs[i / Shape::pack].add(i % Shape::pack, lane_of(tile[i], lane));
    for_lane_slots<Shape>(
        lane, data, origin, step, row_stride, cover, [&](int k, std::uintptr_t to) {
          // A streamed row is read several times, and its results must not push it out of the
          // cache.
          if constexpr (Shape::held == 0 && Shape::slots > 1 && Shape::pack == 1) {
            store_once(to, packs[k].piece[0]);
          } else {
            *global_pointer<Packed<T, Shape::pack>>(to) = packs[k];
          }
        });
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
