// The sizes of register tiles on a GPU, real or emulated, as measured on an H100. They change speed
// and never bits.
#pragma once

#include <cstddef>

#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

/// Whether a group may be split among rows in any way, or only into one row or one lane a row.
inline constexpr bool any_span = true;
/// Whether neighbouring lanes take neighbouring items, or each lane a run of its own.
inline constexpr bool interleaved = true;
/// Whether it pays to branch round an empty slot, or round the masking of a full tile.
inline constexpr bool cheap_branches = false;
/// Whether a pack must be aligned to its size.
inline constexpr bool aligned_packs = true;

/// For rows of `inputs` tensors whose elements have this many bytes.
template <int bytes, int inputs>
struct Rows {
  static constexpr int words = inputs * (bytes == 8 ? 2 : 1);  // Registers for one position.
  static constexpr int pack = 16 / bytes;
  static constexpr int slots = words > 1 ? 8 : 16;

  using Short = TileShape<(words > 1 ? 4 : 8), 1, 1, (words > 1 ? 4 : 8), 256, 4>;
  using Held = TileShape<1, slots, 1, 1, 1024, 1>;
  using HeldPacks = TileShape<1, greater(32 / words / pack, 1), pack, 1, 1024, 1>;
  using Streamed = TileShape<1, slots, 1, 0, 1024, 1>;
  using StreamedPacks = TileShape<1, greater(4 / inputs / (bytes == 1 ? 2 : 1), 1), pack, 0, 1024, 1>;

  /// In order of preference. The last of each takes any row.
  using OnePass = ShapeList<Short, StreamedPacks, Streamed>;
  using ManyPasses = ShapeList<Short, HeldPacks, Held, StreamedPacks, Streamed>;
  using Skewed = TileShape<1, slots, 1, 0, 256, 4>;
};

using Partials = TileShape<1, 8, 1, 0, 1024, 1>;

struct Map {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int batch = 4;    ///< Items that a lane fetches before it commits any.
  static constexpr int batches = 1;  ///< For each lane.
};

/// Each lane sums `packs` packs of a row, from `batch` rows at a time.
template <int bytes, bool wide>
struct Segments {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int pack = !wide ? 1 : bytes == 8 ? 2 : 4;
  static constexpr int packs = wide ? 2 : 1;
  static constexpr int batch = wide ? 4 : 8;
  static constexpr int look_ahead = 0;  ///< Rows to prefetch ahead.
};

template <int pair_bytes>
struct Sort {
  static constexpr int threads = 256;
  static constexpr int teams = 3;
  static constexpr int items = pair_bytes == 8 ? 16 : 7;  ///< For each lane.
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
