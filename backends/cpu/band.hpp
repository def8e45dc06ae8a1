// Bands on the CPU, in a single layer. Evenly spaced rows move as the tiles of cpu/tile.hpp do.
#pragma once

#include <cstdint>

#include <ulpzero/backends/band_layout.hpp>
#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// `stage` for rows that straddle lines of the walk. `data` is at the tile's position.
template <bool loading, class Buffer, class Data>
[[gnu::noinline]] void stage_lines(Buffer* buffer, Data* data, const BandLayout& layout,
                                   int operand, Index first_row, const TileCover& cover) {
  for (int row = 0; row < cover.rows;) {
    const Spot<3> spot = layout.walk.at(first_row + row);
    const auto run = static_cast<int>(lesser<Index>(spot.run, cover.rows - row));
    Stager<loading, Buffer, Data>{buffer + row, data + spot.offset[operand]}.across(
        cover.count, layout.step[operand], run, layout.walk.step(operand));
    row += run;
  }
}

template <class Shape>
class Band {
 public:
  ULPZERO_FN void locate(const BandLayout& layout, Index first_row) {
    const Spot<3> spot = layout.walk.at(first_row);
    first_row_ = first_row;
    offset_[band_input] = spot.offset[band_input];
    offset_[band_output] = spot.offset[band_output];
    rows_ = static_cast<int>(lesser<Index>(layout.rows - first_row, lane_count >> layout.log_span));
    even_ = rows_ == 1 || spot.run >= rows_;
  }

  template <class T, class W>
  ULPZERO_FN void load(W (&tile)[Shape::slots], const BandLayout& layout, const T* data,
                       Index position) const {
    const TileCover cover = cover_at(layout, position);
    const Index step = layout.step[band_input];
    const Index origin = offset_[band_input] + position * step;
    send_for(layout, data, origin, step);
    if (runs_backward(cover, step)) {
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) tile[k] = turn(load_lanes(data + origin + backward(k)));
    } else if (even_) [[likely]] {
      load_tile<Shape>(tile, data, origin, step, layout.walk.step(band_input), cover);
    } else {
      T buffer[slots * lane_count] = {};
      stage_lines<true>(buffer, data + position * step, layout, band_input, first_row_, cover);
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
    }
  }

  template <class T, class W>
  ULPZERO_FN void store(W (&tile)[Shape::slots], const BandLayout& layout, T* data,
                        Index position) const {
    const TileCover cover = cover_at(layout, position);
    const Index step = layout.step[band_output];
    const Index origin = offset_[band_output] + position * step;
    if (!layout.streams) send_for(layout, data, origin, step);
    if (runs_backward(cover, step)) {
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) store_lanes(data + origin + backward(k), turn(tile[k]));
    } else if (even_) [[likely]] {
      store_tile<Shape>(tile, data, origin, step, layout.walk.step(band_output), cover);
    } else {
      T buffer[slots * lane_count];
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, tile[k]);
      stage_lines<false>(buffer, data + position * step, layout, band_output, first_row_, cover);
    }
  }

  /// For a tile that is not the next.
  template <class T>
  ULPZERO_FN void send_for_tile(const BandLayout& layout, const T* data, Index position) const {
    if (layout.log_span != 0 && layout.step[band_input] == 1)
      prefetch(data, offset_[band_input] + position, slots * lane_count);
  }

 private:
  static constexpr int slots = Shape::slots;
  static_assert(!Shape::layered);

  [[nodiscard]] ULPZERO_FN TileCover cover_at(const BandLayout& layout, Index position) const {
    const Index count = lesser<Index>(layout.length - position, slots << layout.log_span);
    return {layout.log_span, static_cast<int>(count), rows_, layout.streams};
  }

  template <class T>
  ULPZERO_FN static void send_for(const BandLayout& layout, const T* data, Index origin,
                                  Index step) {
    // Unsigned, since what lies ahead may be outside the tensor.
    const auto ahead = [&](Index count) { return Index(origin + std::uint64_t(count) * step); };
    if (layout.log_span != 0) {
      prefetch(data, ahead(layout.ahead), slots * lane_count);
    } else if (layout.ahead != 0) {
      ULPZERO_UNROLL
      for (int k = 0; k < slots; ++k) prefetch(data, ahead(layout.ahead + k), lane_count);
    }
  }

  ULPZERO_FN static bool runs_backward(const TileCover& cover, Index step) {
    return step == -1 && cover.count == slots * lane_count;
  }
  /// The lowest offset in slot k of such a tile.
  ULPZERO_FN static int backward(int k) { return 1 - (k + 1) * lane_count; }
  template <class W>
  ULPZERO_FN static W turn(const W& lanes) {
    return shuffle_xor<lane_count - 1>(lanes);
  }

  Index first_row_;
  Index offset_[2];
  int rows_;
  bool even_;
};

template <class T>
ULPZERO_FN Simd<T> load_rows(const T* from, int log_span) {
  return log_span != 0 ? Simd<T>(*from) : load_values(from);
}

template <class T>
ULPZERO_FN void store_rows(T* to, const Simd<T>& values, int log_span) {
  if (log_span != 0) {
    *to = values.lane(0);
    return;
  }
  store_values(to, values);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
