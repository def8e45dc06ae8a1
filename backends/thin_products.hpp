// What each backend supplies to thin contractions: see gpu/thin_products.hpp.
#pragma once

namespace ulpzero::detail {

/// How the slices of neighbouring terms lie in scratch.
enum class Terms {
  packed,  ///< Together, and aligned to the size of them all.
  apart,   ///< At some pitch.
  spread,  ///< Likewise, but as one value that stands for a whole slice.
  turned,  ///< Together, for each value of a slice; those are at some pitch.
};

}  // namespace ulpzero::detail

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/thin_products.hpp>
#else
#include <ulpzero/backends/cpu/thin_products.hpp>
#endif
