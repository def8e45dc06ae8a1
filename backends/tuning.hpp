// Tuning values that are read at run time. They change speed and never bits. The sizes of register
// tiles must be known to the compiler, and are in cpu/shapes.hpp and gpu/shapes.hpp.
#pragma once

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

  int patch_bytes;     ///< A transposed input is read in patches this wide, in the output's terms,
  int patch_columns;   ///< or so many elements if that is less,
  int patch_lines;     ///< and this high.
  bool whole_patches;  ///< Whether a patch grows to a short axis, and leaves it no edge to peel.
  Index peel_grain;    ///< The fewest elements for which a ragged edge is worth its own launch.
  Index stream_bytes;  ///< A larger output would leave the cache before it is read, so skips it.

  int segment_chunk;     ///< The fewest rows of a segment that are summed ahead; a power of two.
  int sort_teams;        ///< For each unit, at most. See tuning.cpp.
  int sort_alone_tiles;  ///< One team sorts this many tiles by itself, in one launch.
};

/// The table in force for the GPU or the CPU. Change it only while no call runs.
ULPZERO_API Tuning& tuning_table(bool device);

}  // namespace ulpzero::detail
