#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/dims.hpp>

namespace ulpzero::detail {

/// A window that slides along one axis of an image. At its place p, tap r lies on element
/// p * stride + r * dilation - padding.
struct Window {
  Index taps = 1;
  Index stride = 1;
  Index padding = 0;
  Index dilation = 1;
  /// Whether its last place may overhang the padding, if it starts before the image ends.
  bool ceil_mode = false;
};

/// The number of places at which the window lies within the padded axis of x: at least 1. That axis
/// has at most 2^60 elements, so no tap's position overflows.
Index check_window(const Call& call, const Window& window, const Dims& x_shape, int axis);

}  // namespace ulpzero::detail
