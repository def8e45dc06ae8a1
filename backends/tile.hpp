// A tile is what one group holds at a time: `slots` packs in each lane, of `pack` consecutive
// elements each. The group is split into runs of `span` lanes, one run for each row. Lane i of a run
// holds, in slot k, the elements from (k * span + i) * pack on.
//
// A span of all lanes reads along one row, and a span of 1 reads across neighbouring rows, so the
// same schedule serves whichever of the two is contiguous.
#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/math/storage.hpp>
#include <ulpzero/core/walk.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using namespace detail;  // NOLINT(google-build-using-namespace)
using namespace math;    // NOLINT(google-build-using-namespace)

/// The part of a tile that lies inside the tensor. Either count may exceed the tile, or be negative.
/// The rest of a loaded tile is unspecified, and the rest of a stored one is left alone.
struct TileCover {
  int log_span;
  int count;  ///< Elements in each row.
  int rows;
};

/// Where the elements of a row are when they are not evenly spaced.
template <int N>
struct RaggedRow {
  const Walk<N>& walk;
  int operand;
  Index first;  ///< The iteration at which the tile starts.
};

/// In place of an offset: there is no such element.
inline constexpr Index nowhere = INT64_MIN;

/// The size of a kernel's tiles. A backend's shapes derive from this, and change what differs.
template <int slots_, int pack_>
struct TileShape {
  static constexpr int slots = slots_;  ///< A power of two, as is `pack`.
  static constexpr int pack = pack_;
  static constexpr int values = slots * pack;
  static constexpr int sets = 1;        ///< Sets of rows that a group works on together, at most.
  static constexpr int held = 0;        ///< Tiles kept between passes; 0 to read them again.
  static constexpr bool in_registers = false;  ///< One tile of each set is held, and no more.
  static constexpr int skip = slots;    ///< Costly work on empty slots is skipped, so many at a time.
  static constexpr int threads = 1024;  ///< The largest team.
  static constexpr int teams = 1;       ///< So many of that size must fit a multiprocessor.
};

template <class... Shapes>
struct ShapeList {};

/// Elements that move in one access, which on a GPU must be aligned to its size.
template <class T, int count, int alignment>
struct alignas(alignment) Pack {
  T element[count];
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
