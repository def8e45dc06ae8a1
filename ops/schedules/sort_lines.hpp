// From a Line to its elements. The width is settled once, outside the loop over them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/ops/schedules/sort_rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T>
struct Spaced {
  std::byte* data;
  Index step;

  ULPZERO_KERNEL explicit Spaced(const Line& line) : data(line.data), step(line.step) {}
  ULPZERO_KERNEL T& operator[](Index i) const { return *reinterpret_cast<T*>(data + i * step); }
};

/// Calls f(elements), unless the line is absent. They have at most `widest` bytes.
template <int widest, class F>
ULPZERO_KERNEL void with_elements(const Line& line, const F& f) {
  if (line.width == 4) return f(Spaced<std::uint32_t>(line));
  if constexpr (widest == 8) {
    if (line.width == 8) return f(Spaced<std::uint64_t>(line));
  }
  if (line.width == 2) return f(Spaced<std::uint16_t>(line));
  if (line.width == 1) return f(Spaced<std::uint8_t>(line));
}

/// Stores the low bytes of a word.
template <class T, class W>
ULPZERO_KERNEL void assign(T& element, W word) {
  element = static_cast<T>(word);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
