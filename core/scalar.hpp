// Numbers as arguments of operators.
#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

#include <ulpzero/core/error.hpp>
#include <ulpzero/core/math/storage.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

template <class T>
concept Number = Element<T> || std::integral<T>;

/// A number that takes the type of the tensors beside it, rounded to nearest whatever the caller's
/// floating-point mode. An integer type refuses a floating number, and one outside its range.
class Scalar {
 public:
  template <Number T>
  Scalar(T value) {  // NOLINT(google-explicit-constructor)
    if constexpr (std::integral<T>) {
      bits_ = static_cast<std::uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse)
      if (std::is_unsigned_v<T> && bits_ > INT64_MAX) {
        throw Error(ErrorKind::value, "ulpzero::Scalar: the value is above the range of int64");
      }
    } else {
      dtype_ = dtype_of<T>;
      bits_ = math::bit_cast<math::Unsigned<sizeof(T)>>(value);
    }
  }

  /// A floating type, or int64.
  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] std::uint64_t bits() const { return bits_; }

 private:
  DType dtype_ = DType::int64;
  std::uint64_t bits_ = 0;
};

ULPZERO_API std::ostream& operator<<(std::ostream& stream, const Scalar& scalar);

/// A View, a descriptor or a number.
class TensorOrScalar {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  TensorOrScalar(const ConstTensor& tensor) : tensor_(tensor) {}
  TensorOrScalar(const Tensor& tensor) : tensor_(tensor) {}
  template <StridedView View>
  TensorOrScalar(const View& view) : tensor_(view) {}
  TensorOrScalar(const Scalar& scalar) : scalar_(scalar), is_scalar_(true) {}
  template <Number T>
  TensorOrScalar(T value) : scalar_(value), is_scalar_(true) {}
  // NOLINTEND(google-explicit-constructor)

  /// One of these is null.
  [[nodiscard]] const ConstTensor* tensor() const { return is_scalar_ ? nullptr : &tensor_; }
  [[nodiscard]] const Scalar* scalar() const { return is_scalar_ ? &scalar_ : nullptr; }

 private:
  ConstTensor tensor_;
  Scalar scalar_ = 0;
  bool is_scalar_ = false;
};

}  // namespace ulpzero
