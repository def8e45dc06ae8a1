// Tiles on the CPU: the contract of gpu/tile.hpp, for packs of one and a span of one or all lanes.
// Contiguous lanes move as whole registers. Anything else goes through a buffer.
#pragma once

#include <cstdint>

#include <ulpzero/backends/cpu/moves.hpp>
#include <ulpzero/backends/cpu/packed_rows.hpp>
#include <ulpzero/backends/cpu/tile_staging.hpp>
#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Neighbouring values in code that runs as one lane: a register's worth, or one.
template <class C, int pack>
using PackOf = std::conditional_t<pack == 1, C, Simd<C>>;

template <class T, int pack>
ULPZERO_FN PackOf<Compute<T>, pack> load_pack(const Unsigned<sizeof(T)>* from) {
  if constexpr (pack == 1) {
    return decode<T>(Word<T>{*from});
  } else {
    return decode<T>(load_lanes(from));
  }
}

template <class T, int pack>
ULPZERO_FN void store_pack(Unsigned<sizeof(T)>* to, const PackOf<Compute<T>, pack>& values) {
  if constexpr (pack == 1) {
    *to = static_cast<Unsigned<sizeof(T)>>(encode<T>(values));
  } else {
    store_lanes(to, encode<T>(values));
  }
}

template <bool loading, class Buffer, class Data, int N>
[[gnu::noinline]] void stage_ragged(Buffer* buffer, Data* data, const RaggedRow<N>& row,
                                    Index row_stride, int log_span, int count, int rows) {
  const Index step = row.walk.step(row.operand);
  // Lines are too short for the hardware to follow.
  const Index ahead = 4 * (row.walk.jump(row.operand) + row.walk.line() * step);
  Spot<N> spot = row.start;
  for (int done = 0;; spot = row.walk.at(row.first + done)) {
    const auto run = static_cast<int>(lesser<Index>(spot.run, count - done));
    Data* const line = data + spot.offset[row.operand];
    if (log_span != 0 && step == 1 && masked_moves) {
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < run; i += lane_count) {
        prefetch(line, ahead + i, lane_count);
        const int now = lesser(run - i, int{lane_count});
        if constexpr (loading)
          store_first_lanes(buffer + done + i, load_first_lanes(line + i, now), now);
        if constexpr (!loading)
          store_first_lanes(line + i, load_first_lanes(buffer + done + i, now), now);
      }
    } else {
      stage<loading>(buffer + (log_span != 0 ? done : done * lane_count), line, step, row_stride,
                     log_span, run, rows);
    }
    done += run;
    if (done >= count) return;
  }
}

/// Others leave those to `stage`, which costs them a call but no code.
template <class Shape>
inline constexpr bool takes_packed_rows =
    masked_moves && Shape::in_registers && Shape::slots == longest_packed_row;

/// The slots of a tile that can move as whole registers, and what is left for the buffer.
struct DirectSlots {
  int count;
  Index stride;
  int rest;  ///< Elements of each row.

  ULPZERO_FN DirectSlots(int slots, Index step, Index row_stride, const TileCover& cover) {
    const int elements = lesser(cover.count, slots << cover.log_span);
    const bool along = cover.log_span != 0;
    const bool direct = along ? step == 1 : row_stride == 1 && cover.rows >= lane_count;
    count = direct ? elements >> cover.log_span : 0;
    stride = along ? lane_count : step;
    rest = elements - (count << cover.log_span);
  }
};

template <class Shape, class T, class W, int slots>
ULPZERO_FN void load_tile(W (&tile)[slots], const T* data, Index origin, Index step,
                          Index row_stride, const TileCover& cover) {
  static_assert(Shape::pack == 1);
  const T* const from = data + origin;
  if constexpr (takes_packed_rows<Shape>) {
    const auto load = [&](auto count) {
      for (int k = count; k < slots; ++k) tile[k] = W(0);
      load_packed<count()>(tile, from);
    };
    if (cover.log_span == 0 && with_packed_rows(step, row_stride, cover.count, cover.rows, load))
      return;
  }
  const DirectSlots direct(slots, step, row_stride, cover);
  const bool in_line = cover.log_span != 0 && step == 1;
  // The hardware alone does not keep enough of a single stream in flight.
  constexpr Index ahead = 2048 / sizeof(T);
  if (direct.count == slots) [[likely]] {
    if (in_line) prefetch(from, ahead, slots * lane_count);
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) tile[k] = load_lanes(from + k * direct.stride);
    return;
  }

  T buffer[slots * lane_count];
  const T* const rest = from + (direct.rest > 0 ? direct.count * direct.stride : 0);
  if (in_line || direct.rest == 0) {
    if (in_line) prefetch(from, ahead, greater(cover.count, 0));
    store_lanes(buffer, load_first_lanes(rest, direct.rest));
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      tile[k] = load_lanes(k < direct.count ? from + k * direct.stride : buffer);
    return;
  }
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, W(0));
  stage<true>(buffer, from, step, row_stride, cover.log_span, direct.rest, cover.rows);
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots, int N>
ULPZERO_FN void load_tile(W (&tile)[slots], const T* data, Index origin, const RaggedRow<N>& row,
                          Index row_stride, const TileCover& cover) {
  T buffer[slots * lane_count];
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, W(0));
  stage_ragged<true>(buffer, data + origin, row, row_stride, cover.log_span,
                     lesser(cover.count, slots << cover.log_span), cover.rows);
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots, class Find>
ULPZERO_FN void gather_tile(W (&tile)[slots], const T* data, const Find& find) {
  T buffer[slots * lane_count];
  ULPZERO_KEEP_LOOP
  for (int i = 0; i < slots * lane_count; ++i) {
    const Index offset = find(i % lane_count, i / lane_count);
    buffer[i] = offset == nowhere ? 0 : data[offset];
  }
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots>
ULPZERO_FN void store_tile(const W (&tile)[slots], T* data, Index origin, Index step,
                           Index row_stride, const TileCover& cover) {
  T* const to = data + origin;
  if (slots == 1 && cover.log_span != 0 && cover.count == 1) {
    *to = static_cast<T>(tile[0].lane(0));
    return;
  }
  if constexpr (takes_packed_rows<Shape>) {
    const auto store = [&](auto count) { store_packed<count()>(tile, to); };
    if (cover.log_span == 0 && with_packed_rows(step, row_stride, cover.count, cover.rows, store))
      return;
  }
  const DirectSlots direct(slots, step, row_stride, cover);
  // A line that is left half written for long goes to memory in pieces.
  const bool streams = cover.streams && (cover.log_span != 0 || sizeof(T) * lane_count >= 64);
  if (streams && direct.rest == 0) {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) {
      if (k < direct.count) stream_lanes(to + k * direct.stride, tile[k]);
    }
    return;
  }
  if (direct.count == slots) [[likely]] {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) store_lanes(to + k * direct.stride, tile[k]);
    return;
  }
  T buffer[slots * lane_count];
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) {
    store_lanes(k < direct.count ? to + k * direct.stride : buffer + k * lane_count, tile[k]);
  }
  if (masked_moves && cover.log_span != 0 && step == 1 && direct.rest > 0) {
    const int done = direct.count * lane_count;
    store_first_lanes(to + done, load_lanes(buffer + done), direct.rest);
  } else if (direct.rest > 0) {
    stage<false>(static_cast<const T*>(buffer) + direct.count * lane_count,
                 to + direct.count * direct.stride, step, row_stride, cover.log_span, direct.rest,
                 cover.rows);
  }
}

template <class Shape, class T, class W, int slots, int N>
ULPZERO_FN void store_tile(const W (&tile)[slots], T* data, Index origin, const RaggedRow<N>& row,
                           Index row_stride, const TileCover& cover) {
  T buffer[slots * lane_count];
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, tile[k]);
  stage_ragged<false>(static_cast<const T*>(buffer), data + origin, row, row_stride, cover.log_span,
                      lesser(cover.count, slots << cover.log_span), cover.rows);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
