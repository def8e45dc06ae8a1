#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include <ulpzero/core/dims.hpp>

namespace ulpzero {

/// The axes to reduce: all (the default), one (`1`), or a list (`{0, 2}`). Negative axes count from
/// the end. `Dims{}` is the empty list, which reduces nothing, as `axis=()` does in NumPy.
class Axes {
 public:
  Axes() = default;
  // NOLINTBEGIN(google-explicit-constructor): so that `.axis = 1` reads as it does in NumPy.
  template <std::integral Int>
  Axes(Int axis) : list_(Dims{static_cast<std::int64_t>(axis)}) {}
  Axes(std::initializer_list<std::int64_t> axes) : list_(Dims(axes)) {}
  Axes(const Dims& axes) : list_(axes) {}
  // NOLINTEND(google-explicit-constructor)

  /// Absent when all axes are meant.
  [[nodiscard]] const std::optional<Dims>& list() const { return list_; }

 private:
  std::optional<Dims> list_;
};

}  // namespace ulpzero
