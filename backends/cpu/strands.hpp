// The sizes of the segment schedule on the CPU.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pack_, int packs_, int batch_>
struct Strands {
  static constexpr int pack = pack_;
  static constexpr int packs = packs_;
  static constexpr int batch = batch_;
  static constexpr int look_ahead = pack > 1 ? 8 : 0;
};

template <int bytes>
struct Segments {
  using Sums = Strands<lane_count, greater(256 / greater(bytes, 4) / lane_count, 1), 2>;
  using Chunks = Sums;
  using Columns = Strands<1, 1, 8>;
};

}  // namespace shapes

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
