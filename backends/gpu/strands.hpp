// The sizes of the segment schedule on a GPU, real or emulated.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

/// Each lane sums `packs` packs of a row, from `batch` rows at a time.
template <int pack_, int packs_, int batch_>
struct Strands {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int pack = pack_;
  static constexpr int packs = packs_;
  static constexpr int batch = batch_;
  static constexpr int look_ahead = 0;  ///< Rows to prefetch.
};

template <int bytes>
struct Segments {
  static constexpr int pack = bytes == 8 ? 2 : 4;
  using Sums = Strands<pack, 2, 4>;  ///< Most segments are short.
  using Chunks = Strands<pack, 1, 8>;
  using Columns = Strands<1, 1, 8>;  ///< For what cannot move in packs.
};

}  // namespace shapes

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
