// The sizes of exact sums. They change speed and never bits.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

/// Each tile costs a few folds across lanes and additions to the accumulator, so it is as large as
/// registers allow on a GPU, and the first level of cache on the CPU. A product takes two doubles.
template <bool products>
struct Exact : TileShape<(this_side == Side::host ? 512 / lane_count
                          : products              ? 8
                                                  : 16),
                         1> {
  /// What one load brings.
  using Part = TileShape<(this_side == Side::host || products ? 8 : 16), 1>;
  static constexpr int threads = 256;
  static constexpr int teams = 3;
  /// Several rows may share cache lines, so groups take turns at them after this many tiles.
  static constexpr int turn = 128;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
