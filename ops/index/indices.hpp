#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/ops/index/kernels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A caller's indices, as kernels read them.
struct Indices {
  const void* data;
  bool wide;
  Index length;

  /// With a negative index counted from the end. One below -length comes out huge.
  ULPZERO_KERNEL std::uint64_t operator[](Index offset) const {
    const Index index = wide ? static_cast<const std::int64_t*>(data)[offset]
                             : static_cast<const std::int32_t*>(data)[offset];
    return static_cast<std::uint64_t>(index) + static_cast<std::uint64_t>(index < 0 ? length : 0);
  }
  [[nodiscard]] ULPZERO_KERNEL bool valid(std::uint64_t index) const {
    return index < static_cast<std::uint64_t>(length);
  }
};

inline Indices indices_of(const Selection& selection) {
  return {selection.indices, selection.wide_indices, selection.length};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
