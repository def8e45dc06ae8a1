// The CPU's values for what gpu/shapes.hpp describes. Sets and held tiles are arrays on the stack
// here, sized for the second level of cache.
#pragma once

#include <ulpzero/backends/cpu/lanes.hpp>
#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

inline constexpr bool any_span = false;
inline constexpr bool interleaved = false;
inline constexpr bool cheap_branches = true;
inline constexpr bool aligned_packs = false;

template <int bytes, int inputs>
struct Rows {
  static constexpr int slots = 8;
  static constexpr int sets = 1024 / lane_count;
  static constexpr int tile_bytes = slots * lane_count * inputs * greater(bytes, 4);

  using Held = TileShape<sets, slots, 1, (256 << 10) / tile_bytes, lane_count, 1>;
  using Streamed = TileShape<sets, slots, 1, 0, lane_count, 1>;

  using OnePass = ShapeList<Streamed>;
  using ManyPasses = ShapeList<Held, Streamed>;
  using Skewed = Streamed;
};

using Partials = TileShape<8, 2, 1, 0, lane_count, 1>;

struct Map {
  static constexpr int threads = lane_count;
  static constexpr int teams = 1;
  static constexpr int batch = 4;
  static constexpr int batches = 32;
};

template <int bytes, bool wide>
struct Segments {
  static constexpr int threads = lane_count;
  static constexpr int teams = 1;
  static constexpr int pack = wide ? 32 / greater(bytes, 4) : 1;
  static constexpr int packs = wide ? 8 : 1;
  static constexpr int batch = wide ? 2 : 8;
  static constexpr int look_ahead = wide ? 8 : 0;
};

template <int pair_bytes>
struct Sort {
  static constexpr int threads = lane_count;
  static constexpr int teams = 1;
  static constexpr int items = (64 << 10) / pair_bytes / lane_count;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
