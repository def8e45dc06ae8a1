// A range of positions in C order is not one strided tensor, but it is a few.
#pragma once

#include <cstdint>

#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// Consecutive positions of a shape that make a slice of it.
class Box {
 public:
  /// The largest that starts at `first` and ends by `last`.
  Box(const Dims& shape, Index first, Index last) : shape_(shape), start_(shape) {
    Index rest = first;
    bool whole = true;  // Whether the box spans all of the later axes.
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      start_[axis] = rest % shape[axis];
      rest /= shape[axis];
      shape_[axis] = whole ? lesser(shape[axis] - start_[axis], (last - first) / size_) : 1;
      whole = whole && shape_[axis] == shape[axis];
      size_ *= shape_[axis];
    }
  }

  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] Index size() const { return size_; }

  /// That slice of a tensor whose leading axes have the shape.
  template <class Void>
  [[nodiscard]] BasicTensor<Void> of(BasicTensor<Void> tensor) const {
    // As an integer, since there is no memory behind a tensor while a call is only planned.
    auto address = reinterpret_cast<std::uintptr_t>(tensor.data);
    for (int axis = 0; axis < shape_.size(); ++axis) {
      address += static_cast<std::uintptr_t>(start_[axis]) *
                 static_cast<std::uintptr_t>(tensor.strides[axis]) *
                 static_cast<std::uintptr_t>(size_of(tensor.dtype));
      tensor.shape[axis] = shape_[axis];
    }
    tensor.data = reinterpret_cast<Void*>(address);  // NOLINT(performance-no-int-to-ptr)
    return tensor;
  }

 private:
  Dims shape_;
  Dims start_;
  Index size_ = 1;
};

}  // namespace ulpzero::detail
