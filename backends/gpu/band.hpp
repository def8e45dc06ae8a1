// Bands on a GPU, real or emulated: each lane finds its own row.
#pragma once

#include <cstdint>

#include <ulpzero/backends/band_layout.hpp>
#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Only a hint, for which HIP has no instruction.
ULPZERO_KERNEL void send_to_cache([[maybe_unused]] std::uintptr_t address) {
#if ULPZERO_BACKEND_CUDA
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

template <class Shape>
class Band {
 public:
  ULPZERO_KERNEL void locate(const BandLayout& layout, Index first_row) {
    each_lane([&](int lane) {
      const Index row = first_row + (lane >> layout.log_span);
      const Spot<3> spot = layout.walk.at(lesser(row, layout.rows - 1));
      const bool fuller = spot.offset[band_counter] < layout.fuller_rows;
      places_[lane] = {{spot.offset[band_input], spot.offset[band_output]},
                       row >= layout.rows ? 0U
                       : fuller           ? layout.fuller_layers
                                          : layout.layers};
    });
  }

  template <class T, class W>
  ULPZERO_KERNEL void load(W (&tile)[Shape::values], const BandLayout& layout, const T* data,
                           Index position) const {
    each_lane([&](int lane) {
      fill_lane<Shape, T>(tile, lane, [&](const auto& put) {
        for_slots(layout, band_input, data, position, lane, put);
      });
      if (layout.ahead == 0) return;
      for_slots(layout, band_input, data, position + layout.ahead, lane,
                [](int /*k*/, std::uintptr_t address) { send_to_cache(address); });
    });
    if (pack > 1 && layout.step[band_input] < 0) turn_packs(tile);
  }

  template <class T, class W>
  ULPZERO_KERNEL void store(W (&tile)[Shape::values], const BandLayout& layout, T* data,
                            Index position) const {
    if (pack > 1 && layout.step[band_output] < 0) turn_packs(tile);
    each_lane([&](int lane) {
      for_slots(layout, band_output, data, position, lane, [&](int k, std::uintptr_t to) {
        Packed<T, pack> packed = {};
        ULPZERO_UNROLL
        for (int i = 0; i < pack; ++i) packed.add(i, lane_of(tile[k * pack + i], lane));
        *global_pointer<Packed<T, pack>>(to) = packed;
      });
    });
  }

 private:
  static constexpr int pack = Shape::pack;
  static_assert(Shape::slots <= 1 << BandLayout::max_log_slots);

  struct Place {
    Index offset[2];
    unsigned layers;
  };

  /// Calls move(k, address) for each slot of this lane that lies inside the tensor.
  template <class T, class Move>
  ULPZERO_KERNEL void for_slots(const BandLayout& layout, int operand, T* data, Index position,
                                int lane, const Move& move) const {
    const Place& place = places_[lane];
    const int first = (lane & ((1 << layout.log_span) - 1)) * pack;
    const Index reach = pack << (layout.log_span + layout.log_depth);
    const auto count = static_cast<int>(lesser(greater<Index>(layout.length - position, 0), reach));
    const int deep = covered_slots<Shape>(first, count, layout.log_span);
    const unsigned covered = deep > 0 ? place.layers * (~0U >> (32 - deep)) : 0U;

    const Index step = layout.step[operand];
    const Index lowest = position + first + (step < 0 ? pack - 1 : 0);
    std::uintptr_t address = address_of(data, place.offset[operand] + lowest * step);
    ULPZERO_UNROLL
    for (int k = 0; k < Shape::slots; ++k) {
      const int zeros = (k % 2 == 0) + (k % 4 == 0) + (k % 8 == 0) + (k % 16 == 0);
      if (k > 0) address += static_cast<std::uintptr_t>(layout.hop[operand][zeros]);
      if ((covered & (1U << k)) != 0) move(k, address);
    }
  }

  template <class W>
  ULPZERO_KERNEL static void turn_packs(W (&tile)[Shape::values]) {
    ULPZERO_UNROLL
    for (int i = 0; i < Shape::values; ++i) {
      if (i % pack >= pack / 2) continue;
      const W lower = tile[i];
      tile[i] = tile[i ^ (pack - 1)];
      tile[i ^ (pack - 1)] = lower;
    }
  }

  PerLane<Place> places_;
};

template <class T>
ULPZERO_KERNEL Lanes<T> load_rows(const T* from, int log_span) {
  Lanes<T> values(T{});
  each_lane([&](int lane) { set_lane(values, lane, from[lane >> log_span]); });
  return values;
}

template <class T>
ULPZERO_KERNEL void store_rows(T* to, const Lanes<T>& values, int log_span) {
  each_lane([&](int lane) {
    if ((lane & ((1 << log_span) - 1)) == 0) to[lane >> log_span] = lane_of(values, lane);
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
