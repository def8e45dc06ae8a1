// Tuning values that are read at run time. They change speed and never bits. The sizes of register
// tiles must be known to the compiler, and are in cpu/shapes.hpp and gpu/shapes.hpp.
#pragma once

#include <ulpzero/backends/cpu/registers.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

struct Tuning {
  int team_threads;      ///< The usual team.
  int threads_per_unit;  ///< That many in flight keep a multiprocessor or a core busy.
  int waves;  ///< Work is cut into that many device-fulls, so that little idles at its end.
  int teams_per_unit;  ///< At most, if more would each have little to do. They loop instead.
  Index thread_grain;  ///< The fewest elements that are worth waking CPU threads for.

  int across_threads;  ///< The team for reading across rows, whose groups end far apart in time.
  int short_row;       ///< Rows up to this long are spread over lanes without a loop.
  int serial_tiles;    ///< A group goes through this many tiles in turn to save a launch.
  int whole_tiles;     ///< Or this many, if there are rows enough to fill the device.

  int patch_bytes;   ///< A transposed input is read in patches this wide, in the output's terms,
  int patch_lines;   ///< and this high.
  Index peel_grain;  ///< The fewest elements for which a ragged edge is worth its own launch.

  int segment_chunk;     ///< The fewest rows of a segment that are summed ahead; a power of two.
  int sort_teams;        ///< For each unit, at most. See gpu_tuning.
  int sort_alone_tiles;  ///< One team sorts this many tiles by itself, in one launch.
};

inline constexpr Tuning cpu_tuning{.team_threads = 1,
                                   .threads_per_unit = 1,
                                   .waves = 8,
                                   .teams_per_unit = 8,
                                   .thread_grain = 1 << 15,
                                   .across_threads = 1,
                                   .short_row = register_bytes == 64 ? 48 : 24,
                                   .serial_tiles = 256,
                                   .whole_tiles = 4096,
                                   .patch_bytes = 512,
                                   .patch_lines = 256,
                                   .peel_grain = 1 << 12,
                                   .segment_chunk = 256,
                                   .sort_teams = 2,
                                   .sort_alone_tiles = 16};

/// Measured on an H100. A sort has a team for each tile: neighbouring tiles write to the same cache
/// lines, and must do so before those are evicted.
inline constexpr Tuning gpu_tuning{.team_threads = 256,
                                   .threads_per_unit = 1024,
                                   .waves = 4,
                                   .teams_per_unit = 128,
                                   .thread_grain = 0,
                                   .across_threads = 128,
                                   .short_row = 32,
                                   .serial_tiles = 4,
                                   .whole_tiles = 32,
                                   .patch_bytes = 128,
                                   .patch_lines = 64,
                                   .peel_grain = 1 << 19,
                                   .segment_chunk = 16,
                                   .sort_teams = 4096,
                                   .sort_alone_tiles = 2};

/// The table in force for the GPU or the CPU. Change it only while no call runs.
ULPZERO_API Tuning& tuning_table(bool device);

}  // namespace ulpzero::detail
