// A tile is what one group holds at a time: `slots` packs in each lane, of `pack` consecutive
// elements each. The group is split into runs of `span` lanes, one run for each row. Lane i of a
// run holds, in slot k, the elements from (k * span + i) * pack on.
//
// A span of all lanes reads along one row, and a span of 1 reads across neighbouring rows, so the
// same schedule serves whichever of the two is contiguous.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/math/storage.hpp>
#include <ulpzero/core/walk.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using namespace detail;  // NOLINT(google-build-using-namespace)
using namespace math;    // NOLINT(google-build-using-namespace)

/// The part of a tile that lies inside the tensor. Either count may exceed the tile, or be
/// negative. The rest of a loaded tile is unspecified, and the rest of a stored one is left alone.
struct TileCover {
  int log_span;
  int count;  ///< Elements in each row.
  int rows;
  bool streams = false;  ///< A hint for stores: see ops/schedules/streaming.hpp.
};

/// Where the elements of a row are when they are not evenly spaced.
template <int N>
struct RaggedRow {
  const Walk<N>& walk;
  int operand;
  Index first;           ///< The iteration at which the tile starts,
  const Spot<N>& start;  ///< and where that is. Its run is shorter than the tile.
};

/// The first `count` lanes of a group, as elements `step` apart.
struct Spread {
  Index step;
  int count;
};

/// In place of an offset: there is no such element.
inline constexpr Index nowhere = INT64_MIN;

/// The size of a kernel's tiles. A backend's shapes derive from this, and change what differs.
template <int slots_, int pack_>
struct TileShape {
  static constexpr int slots = slots_;  ///< A power of two, as is `pack`.
  static constexpr int pack = pack_;
  static constexpr int values = slots * pack;
  static constexpr int sets = 1;  ///< Sets of rows that a group works on together, at most.
  static constexpr int held = 0;  ///< Tiles kept between passes; 0 to read them again.
  static constexpr bool in_registers = false;  ///< One tile of each set is held, and no more.
  static constexpr int skip = slots;  ///< Costly work on empty slots is skipped, so many at a time.
  static constexpr int shortest = 0;  ///< A shorter contiguous row is left to the next shape.
  static constexpr int threads = 1024;  ///< The largest team.
  static constexpr int teams = 1;       ///< So many of that size must fit a multiprocessor.
};

/// How many slots are covered in the lanes whose first element is `first`.
template <class Shape, class Ints>
ULPZERO_FN Ints covered_slots(const Ints& first, int count, int log_span) {
  const int log_stride = log_span + log2_of<Shape::pack>;
  return (count + (1 << log_stride) - 1 - first) >> log_stride;
}

/// The address of data[offset], as an integer, since it may lie outside the tensor.
template <class T>
ULPZERO_FN std::uintptr_t address_of(T* data, Index offset) {
  return reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uintptr_t>(offset) * sizeof(T);
}

/// Sends for `count` consecutive elements. Only the CPU gains by it; other groups hide a GPU's
/// waits.
template <class T>
ULPZERO_FN void prefetch([[maybe_unused]] const T* data, [[maybe_unused]] Index offset,
                         [[maybe_unused]] int count) {
#ifndef ULPZERO_DEVICE_SIDE
  const std::uintptr_t address = address_of(data, offset);
  for (std::size_t byte = 0; byte < count * sizeof(T); byte += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(address + byte));  // NOLINT(performance-no-int-to-ptr)
  }
#endif
}

template <class... Shapes>
struct ShapeList {};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
