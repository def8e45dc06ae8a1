// The CPU's values for what gpu/indexing.hpp describes. A thread stands for a lane here.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes {

struct Indexing {
  static constexpr int batch = 1;
  static constexpr int span = 64;

  static constexpr int short_line = 32;
  static constexpr int idle_lanes = 8;
  static constexpr int wide_row = 64;

  static constexpr int counters = 8;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::shapes
