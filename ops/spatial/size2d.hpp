#pragma once

#include <cstdint>

namespace ulpzero {

/// A number for an image's rows and one for its columns: `{3, 1}`, or `2` for both.
struct Size2d {
  // NOLINTNEXTLINE(google-explicit-constructor): so that `.stride = 2` reads as it does in PyTorch.
  constexpr Size2d(std::int64_t both) : height(both), width(both) {}
  constexpr Size2d(std::int64_t rows, std::int64_t columns) : height(rows), width(columns) {}

  friend constexpr bool operator==(const Size2d&, const Size2d&) = default;

  std::int64_t height;
  std::int64_t width;
};

}  // namespace ulpzero
