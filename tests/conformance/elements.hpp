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
    Bits bits = 0;
    load(position, 1, &bits);
    return bits;
  }

  ULPZERO_FN void store(std::int64_t position, Bits bits) const { store(position, 1, &bits); }

  /// The same for `count` consecutive positions.
  ULPZERO_FN void load(std::int64_t first, int count, Bits* to) const {
    visit(first, count, [&](int i, const auto& word) { to[i] = word; });
  }

  ULPZERO_FN void store(std::int64_t first, int count, const Bits* from) const {
    visit(first, count, [&]<class Word>(int i, Word& word) { word = static_cast<Word>(from[i]); });
  }

 private:
  [[nodiscard]] ULPZERO_FN std::int64_t offset(std::int64_t position) const {
    std::int64_t at = 0;
    for (auto axis = static_cast<std::size_t>(rank_) - 1; axis > 0; --axis) {
      at += position % shape_[axis] * strides_[axis];
      position /= shape_[axis];
    }
    return at + position * strides_[0];
  }

  /// Calls f(i, word) with the element at position first + i, for each i below `count`.
  template <class F>
  ULPZERO_FN void visit(std::int64_t first, int count, const F& f) const {
    switch (width_) {
      case 1: return visit(static_cast<std::uint8_t*>(data_), first, count, f);
      case 2: return visit(static_cast<std::uint16_t*>(data_), first, count, f);
      case 4: return visit(static_cast<std::uint32_t*>(data_), first, count, f);
      default: return visit(static_cast<std::uint64_t*>(data_), first, count, f);
    }
  }

  template <class Word, class F>
  ULPZERO_FN void visit(Word* words, std::int64_t first, int count, const F& f) const {
    if (rank_ == 0) {
      for (int i = 0; i < count; ++i) f(i, words[first + i]);
    } else {
      for (int i = 0; i < count; ++i) f(i, words[offset(first + i)]);
    }
  }

  void* data_;
  int width_;
  int rank_;  ///< 0 for a dense tensor, whose positions are its offsets.
  std::array<std::int64_t, max_rank> shape_{};
  std::array<std::int64_t, max_rank> strides_{};
};

}  // namespace ulpzero::conformance
