// The CPU's values for what gpu/indexing.hpp describes. A thread stands for a lane here.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

struct Indexing {
  static constexpr int batch = 4;
  static constexpr int puts = 1;
  static constexpr int span = 64;
  static constexpr int share = 4096;
  static constexpr int short_row = 256;

  static constexpr int short_line = 64;
  static constexpr int idle_lanes = 8;
  static constexpr int wide_row = 64;
  static constexpr int mostly_empty = 2;

  static constexpr int counters = 8;
  static constexpr int cached_keys = 1 << 17;
  static constexpr int block = 64;
  static constexpr int look_ahead = 512;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
