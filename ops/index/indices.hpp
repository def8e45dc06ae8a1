#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include <ulpzero/backends/indexing.hpp>
#include <ulpzero/ops/index/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A caller's indices, as kernels read them.
struct Indices {
  const void* data;
  bool wide;
  Index length;

  /// With a negative index counted from the end. One below -length comes out huge.
  [[nodiscard]] ULPZERO_KERNEL std::uint64_t from_front(Index index) const {
    return static_cast<std::uint64_t>(index) + static_cast<std::uint64_t>(index < 0 ? length : 0);
  }
  ULPZERO_KERNEL std::uint64_t operator[](Index offset) const {
    return from_front(wide ? static_cast<const std::int64_t*>(data)[offset]
                           : static_cast<const std::int32_t*>(data)[offset]);
  }
  /// Calls use(pointer to the index at this offset).
  template <class Use>
  ULPZERO_KERNEL void from(Index offset, const Use& use) const {
    wide ? use(static_cast<const std::int64_t*>(data) + offset)
         : use(static_cast<const std::int32_t*>(data) + offset);
  }
  /// Calls use(i, index) for `count` of them, `step` apart, in one thread.
  template <class Use>
  ULPZERO_KERNEL void for_run(Index offset, Index step, Index count, const Use& use) const {
    from(offset, [&](const auto* given) {
      constexpr int batch = 8;
      const auto each = [&](Index i) { use(i, static_cast<Index>(from_front(given[i * step]))); };
      Index i = 0;
      for (; i + batch <= count; i += batch) {
        prefetch(given, i * step + shapes::Indexing::look_ahead, 1);
        ULPZERO_UNROLL
        for (int k = 0; k < batch; ++k) each(i + k);
      }
      ULPZERO_KEEP_LOOP
      for (; i < count; ++i) each(i);
    });
  }
  [[nodiscard]] ULPZERO_KERNEL bool valid(std::uint64_t index) const {
    return index < static_cast<std::uint64_t>(length);
  }
};

inline Indices indices_of(const Selection& selection) {
  return {selection.indices, selection.wide_indices, selection.length};
}

/// Calls move(type, elements in one) with Block, and recounts the loops, if they and the strides
/// between rows allow. Otherwise the type is the unsigned integer of one element.
template <class Move>
void move_widest(DType dtype, Loops& loops, std::initializer_list<const void*> data,
                 std::initializer_list<Index> row_strides, const Move& move) {
  const Index per_block = Index{sizeof(Block)} / size_of(dtype);
  const auto even = [&](Index stride) { return stride % per_block == 0; };
  if (std::all_of(row_strides.begin(), row_strides.end(), even) &&
      recount_in_blocks(loops, size_of(dtype), data)) {
    return move(std::type_identity<Block>{}, per_block);
  }
  with_width(dtype, [&](auto type) { move(type, 1); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
