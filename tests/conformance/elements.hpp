// A tensor's elements as raw bits, by logical position: the C-order index, whatever the strides.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <ulpzero/core/math/storage.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::conformance {

/// An element of any type, zero-extended.
using Bits = std::uint64_t;

constexpr bool is_integer(DType type) { return !is_floating(type) && type != DType::boolean; }

/// Rounds once to a floating type, with a canonical NaN. Integer types wrap.
ULPZERO_FN Bits encode(DType type, double value) {
  switch (type) {
    case DType::float16: return math::narrow<Float16>(value).bits;
    case DType::bfloat16: return math::narrow<BFloat16>(value).bits;
    case DType::float32: return math::bit_cast<std::uint32_t>(math::narrow<float>(value));
    case DType::float64: return math::bit_cast<Bits>(math::narrow<double>(value));
    case DType::int32: return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
    case DType::int64: return static_cast<Bits>(static_cast<std::int64_t>(value));
    case DType::uint8: return static_cast<std::uint8_t>(static_cast<std::int64_t>(value));
    default: return value != 0 ? 1 : 0;
  }
}

template <class Number>
Number decode(DType type, Bits bits) {
  const auto half = static_cast<std::uint16_t>(bits);
  const auto word = static_cast<std::uint32_t>(bits);
  switch (type) {
    case DType::float16: return static_cast<Number>(math::widen(Float16{half}));
    case DType::bfloat16: return static_cast<Number>(math::widen(BFloat16{half}));
    case DType::float32: return static_cast<Number>(math::bit_cast<float>(word));
    case DType::float64: return static_cast<Number>(math::bit_cast<double>(bits));
    case DType::int32: return static_cast<Number>(static_cast<std::int32_t>(word));
    default: return static_cast<Number>(static_cast<std::int64_t>(bits));
  }
}

class Elements {
 public:
  explicit Elements(const Tensor& tensor)
      : data_(tensor.data),
        width_(size_of(tensor.dtype)),
        rank_(tensor.strides == c_strides(tensor.shape) ? 0 : tensor.shape.size()) {
    std::copy(tensor.shape.begin(), tensor.shape.end(), shape_.begin());
    std::copy(tensor.strides.begin(), tensor.strides.end(), strides_.begin());
  }

  [[nodiscard]] ULPZERO_FN Bits load(std::int64_t position) const {
    const std::int64_t at = offset(position);
    switch (width_) {
      case 1: return read<std::uint8_t>(at);
      case 2: return read<std::uint16_t>(at);
      case 4: return read<std::uint32_t>(at);
      default: return read<std::uint64_t>(at);
    }
  }

  ULPZERO_FN void store(std::int64_t position, Bits bits) const {
    const std::int64_t at = offset(position);
    switch (width_) {
      case 1: return write<std::uint8_t>(at, bits);
      case 2: return write<std::uint16_t>(at, bits);
      case 4: return write<std::uint32_t>(at, bits);
      default: return write<std::uint64_t>(at, bits);
    }
  }

 private:
  [[nodiscard]] ULPZERO_FN std::int64_t offset(std::int64_t position) const {
    if (rank_ == 0) return position;
    std::int64_t at = 0;
    for (auto axis = static_cast<std::size_t>(rank_) - 1; axis > 0; --axis) {
      at += position % shape_[axis] * strides_[axis];
      position /= shape_[axis];
    }
    return at + position * strides_[0];
  }

  template <class Word>
  [[nodiscard]] ULPZERO_FN Bits read(std::int64_t at) const {
    return static_cast<const Word*>(data_)[at];
  }

  template <class Word>
  ULPZERO_FN void write(std::int64_t at, Bits bits) const {
    static_cast<Word*>(data_)[at] = static_cast<Word>(bits);
  }

  void* data_;
  int width_;
  int rank_;  ///< 0 for a dense tensor, whose positions are its offsets.
  std::array<std::int64_t, max_rank> shape_{};
  std::array<std::int64_t, max_rank> strides_{};
};

}  // namespace ulpzero::conformance
