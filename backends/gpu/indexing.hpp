// The sizes of scatters on a GPU, real or emulated. They change speed and never bits.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

/// For work in which each lane goes through a share of the indices in order.
struct Indexing {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int batch = 4;      ///< Indices that a lane loads before it uses any.
  static constexpr int puts = 4;       ///< The same in a scatter, which holds their values too.
  static constexpr int span = 1;       ///< Neighbouring lines that a lane takes together.
  static constexpr int share = 1;      ///< Of a map's iterations.
  static constexpr int short_row = 0;  ///< So many bytes of a row are prefetched.

  static constexpr int short_line = 64;  ///< So few indices are never worth sorting for a scatter.
  /// Nor are more, if there are lines for one in this many of the lanes that fill the device.
  static constexpr int idle_lanes = 4;
  static constexpr int wide_row = 1 << 30;  ///< Rows of this many bytes are worth it all the same.
  /// With more destinations than this for each index, a fill writes the zeros of a gradient.
  static constexpr int mostly_empty = 8;

  /// The most counters for each index that a tally may take. Lanes are far too many for any here.
  static constexpr int counters = 0;
  static constexpr int cached_keys = 0;  ///< So many counters need no prefetching.
  static constexpr int block = batch;    ///< Entries that a tally takes at a time.
  static constexpr int look_ahead = 0;   ///< Entries to prefetch.
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
