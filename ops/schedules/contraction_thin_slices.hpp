// What the thin forms of a contraction share: its tensors, read and written in slices.
#pragma once

#include <cstdint>

#include <ulpzero/backends/thin_products.hpp>
#include <ulpzero/ops/schedules/contraction_places.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The thin forms want b to be the wider operand.
inline Contraction widest_last(const Contraction& problem) {
  const bool swap = !problem.image && problem.m.iterations() > problem.n.iterations();
  return swap ? swapped(problem) : problem;
}

ULPZERO_KERNEL SliceMask is_below(const Slice<std::uint32_t>& values, int limit) {
  return values < static_cast<std::uint32_t>(limit);
}

/// Coordinates in a plain image, for each value of a slice. They may wrap where a mask is false.
struct SliceCoordinates {
  Slice<std::uint32_t> y;
  Slice<std::uint32_t> x;

  /// From 0 on.
  template <class Step>
  ULPZERO_KERNEL static SliceCoordinates along(const Step& step) {
    return {slice_numbers() * static_cast<std::uint32_t>(step.y),
            slice_numbers() * static_cast<std::uint32_t>(step.x)};
  }
  template <class Step>
  ULPZERO_KERNEL SliceCoordinates operator+(const Step& by) const {
    return {y + static_cast<std::uint32_t>(by.y), x + static_cast<std::uint32_t>(by.x)};
  }
  [[nodiscard]] ULPZERO_KERNEL SliceMask inside(const ImageMap& image) const {
    return is_below(y, static_cast<int>(image.y.extent)) &&
           is_below(x, static_cast<int>(image.x.extent));
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
