// The sizes of register tiles on a GPU, real or emulated, as measured on an H100. They change speed
// and never bits.
#pragma once

#include <type_traits>

#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

/// Whether a group may be split among rows in any way, or only into one row or one lane a row.
inline constexpr bool any_span = true;
/// Whether neighbouring lanes take neighbouring items, or each lane a run of its own.
inline constexpr bool interleaved = true;
/// A group goes through at most 2^counter_levels tiles of a row, with a total for each level.
inline constexpr int counter_levels = 6;
/// Whether a pack must be aligned to its size.
inline constexpr bool aligned_packs = true;

/// Several short rows in each lane.
template <int sets_, int slots, int pack>
struct Short : TileShape<slots, pack> {
  static constexpr int sets = sets_;
  static constexpr int held = sets;
  static constexpr bool in_registers = true;
  static constexpr int threads = 256;
  static constexpr int teams = 4;
};

template <int slots, int pack>
struct Held : TileShape<slots, pack> {
  static constexpr int held = 1;
  static constexpr bool in_registers = true;
  static constexpr int skip = pack == 1 ? 2 : slots;
};

template <int slots, int pack>
struct Streamed : TileShape<slots, pack> {
  static constexpr int skip = pack == 1 ? lesser(slots / 2, 8) : slots;
};

template <int pack>
struct Long : Streamed<32 / pack, pack> {
  static constexpr int shortest = 1024;
};

/// For rows of `inputs` tensors whose elements have this many bytes, and their terms that many.
template <int bytes, int inputs, int term_bytes>
struct Rows {
  static constexpr int words = inputs * (bytes == 8 ? 2 : 1);  // Registers for one position.
  static constexpr int pack = 16 / bytes;
  static constexpr int slots = term_bytes > 8 ? 4 : words > 1 ? 8 : 16;

  using Few = Short<(words > 1 ? 2 : 4), 4, 1>;
  using FewPacks = Short<greater(16 / words / pack, 2), 1, pack>;
  using HeldPacks = Held<greater(32 / words / pack, 1), pack>;
  using Packs = Streamed<greater(4 / inputs / (bytes == 1 ? 2 : 1), 1), pack>;
  using General = Streamed<slots, 1>;

  /// In order of preference.
  using Light = std::conditional_t<bytes == 4, ShapeList<Few, Long<pack>, Packs, Long<1>, General>,
                                   ShapeList<Few, Packs, Long<1>, General>>;
  using OnePass =
      std::conditional_t<words == 1 && term_bytes == 4, Light, ShapeList<Few, Packs, General>>;
  using ManyPasses = ShapeList<Few, HeldPacks, Held<slots, 1>, Packs, General>;
  using Longest = Streamed<(term_bytes > 4 ? 1 : 2) * slots, 1>;
  using PerElement = ShapeList<FewPacks, Few, HeldPacks, Held<slots, 1>, Packs, Longest>;
  /// Hooks are compiled once for each set of rows, so one shape of short rows must do.
  using WithHooks = ShapeList<
      Few, HeldPacks, Held<slots, 1>,
      std::conditional_t<(term_bytes > 4), Streamed<greater(slots / pack, 1), pack>, Packs>,
      Longest>;

  struct Skewed : General {
    static constexpr int threads = 256;
    static constexpr int teams = 4;
  };
};

using Partials = TileShape<8, 1>;

struct Map {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int batch = 4;       ///< Items that a lane fetches before it commits any.
  static constexpr int batches = 1;     ///< For each lane.
  static constexpr int look_ahead = 0;  ///< Lines to prefetch.
};

/// For elementwise programs whose widest words have this many bytes. Many small strips in flight
/// beat fewer large ones.
template <int bytes, int inputs>
struct Strips : TileShape<2, 16 / bytes> {
  static constexpr int threads = 256;
  static constexpr int teams = inputs < 3 ? 6 : 4;
};

template <int total_bytes, int pack>
struct Scanned : TileShape<128 / total_bytes / pack, pack> {
  static constexpr bool in_registers = true;
  static constexpr bool layered = true;  ///< See band_layout.hpp.
  /// Slots whose shuffles overlap.
  static constexpr int batch = lesser(128 / total_bytes / pack, 32 / total_bytes);
  // Totals of 8 bytes would spill from 64 registers.
  static constexpr int threads = total_bytes == 4 ? 512 : 256;
  static constexpr int teams = total_bytes == 4 ? 2 : 3;
};

/// For elements of this many bytes, and totals of that many.
template <int bytes, int total_bytes>
struct Scan {
  using General = Scanned<total_bytes, 1>;
  using Packs = Scanned<total_bytes, (total_bytes == 4 ? 16 / bytes : 1)>;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
