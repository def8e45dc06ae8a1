// The CPU's values for what gpu/shapes.hpp describes. Sets and held tiles are arrays on the stack
// here, sized for the second level of cache.
#pragma once

#include <ulpzero/backends/cpu/lanes.hpp>
#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

inline constexpr bool any_span = false;
inline constexpr bool interleaved = false;
inline constexpr int counter_levels = 12;
inline constexpr bool aligned_packs = false;

template <int held_>
struct Tiles : TileShape<8, 1> {
  static constexpr int sets = 1024 / lane_count;
  static constexpr int held = held_;
  static constexpr int skip = 1;
};

/// Rows of one tile. Their loads are all made first, and no counter is kept.
template <int sets_>
struct Short : TileShape<4, 1> {
  static constexpr int sets = sets_;
  static constexpr int held = sets;
  static constexpr bool in_registers = true;
  static constexpr int skip = 1;
};

template <int bytes, int inputs, int term_bytes>
struct Rows {
  using General = Tiles<0>;
  using Held = Tiles<(256 << 10) / (General::slots * lane_count * inputs * greater(bytes, 4))>;

  using Few = Short<128 / (inputs * greater(bytes, 4))>;

  using OnePass = ShapeList<Few, General>;
  using ManyPasses = ShapeList<Few, Held, General>;
  using PerElement = ManyPasses;
  using WithHooks = ManyPasses;
  using Skewed = General;
};

struct Partials : TileShape<2, 1> {
  static constexpr int sets = 8;
};

struct Map {
  static constexpr int batch = 1;
  static constexpr int batches = 256;
  static constexpr int look_ahead = 8;
};

template <int bytes, int inputs>
struct Strips : TileShape<1024 / lane_count / (16 / bytes), 16 / bytes> {};

template <int bytes, int total_bytes>
struct Scan {
  struct General : TileShape<32 / total_bytes, 1> {
    static constexpr int sets = 256 / lane_count;
    static constexpr bool layered = false;
    static constexpr int batch = 16 / total_bytes;
  };
  using Packs = General;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
