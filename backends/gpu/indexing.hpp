// The sizes of scatters on a GPU, real or emulated. They change speed and never bits.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

/// For work in which each lane goes through a share of the indices in order.
struct Indexing {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int batch = 4;  ///< Indices that a lane loads before it uses any.
  static constexpr int span = 1;   ///< Neighbouring lines that a lane takes together.

  static constexpr int short_line = 32;  ///< So few indices are never worth sorting for a scatter.
  /// Nor are more, if there are lines for one in this many of the lanes that fill the device.
  static constexpr int idle_lanes = 4;
  static constexpr int wide_row = 1 << 30;  ///< Rows of this many bytes are worth it all the same.

  /// The most counters for each index that a tally may take. Lanes are far too many for any here.
  static constexpr int counters = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
