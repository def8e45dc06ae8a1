#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>

#include <ulpzero/core/portable.hpp>

namespace ulpzero {

inline constexpr int max_rank = 8;

/// One number for each axis: a shape, strides or a list of axes. More than `max_rank` is an error.
class ULPZERO_API Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<std::int64_t> values) {
    for (const std::int64_t value : values) push_back(value);
  }
  explicit Dims(std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) push_back(value);
  }

  void push_back(std::int64_t value) {
    if (size_ == max_rank) too_many();
    (*this)[size_++] = value;
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  std::int64_t& operator[](int axis) { return values_[static_cast<std::size_t>(axis)]; }
  std::int64_t operator[](int axis) const { return values_[static_cast<std::size_t>(axis)]; }
  [[nodiscard]] const std::int64_t* begin() const { return values_.data(); }
  [[nodiscard]] const std::int64_t* end() const { return values_.data() + size_; }

  friend bool operator==(const Dims& a, const Dims& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  [[noreturn]] static void too_many();

  std::array<std::int64_t, max_rank> values_{};
  int size_ = 0;
};

/// Prints "(2, 3)".
ULPZERO_API std::ostream& operator<<(std::ostream& stream, const Dims& dims);

/// The strides, in elements, of a dense tensor whose last axis is contiguous.
ULPZERO_API Dims c_strides(const Dims& shape);

}  // namespace ulpzero
