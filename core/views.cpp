#include <ulpzero/core/views.hpp>

#include <algorithm>
#include <cstdint>

#include <ulpzero/core/fail.hpp>
#include <ulpzero/core/overlap.hpp>

namespace ulpzero {
namespace detail {
namespace {

/// Enough that no arithmetic on the descriptor can overflow. Operators check the rest.
void check_descriptor(const char* op, const ConstTensor& x) {
  const bool negative = std::any_of(x.shape.begin(), x.shape.end(), [](Index n) { return n < 0; });
  if (x.dtype > all_dtypes.back() || x.strides.size() != x.rank() || negative || !footprint(x)) {
    fail(ErrorKind::value, op, "x is not a valid tensor: it has shape ", x.shape, " and strides ",
         x.strides);
  }
}

/// The axis as a number from 0 up. It must not be among the bits of `seen`, and joins them.
int take_axis(const char* op, Index axis, const ConstTensor& x, unsigned& seen) {
  if (axis < -x.rank() || axis >= x.rank()) {
    fail(ErrorKind::value, op, "axis ", axis, " is outside x, which has shape ", x.shape);
  }
  const auto number = static_cast<int>(axis < 0 ? axis + x.rank() : axis);
  if (((seen >> number) & 1U) != 0) fail(ErrorKind::value, op, "axis ", axis, " is named twice");
  seen |= 1U << number;
  return number;
}

void narrow(ConstTensor& x, int axis, Index first, Index count, Index step) {
  x.shape[axis] = count;
  if (x.size() == 0) return;
  // Null data, as in a plan, stays null.
  if (x.data != nullptr) {
    x.data = static_cast<const std::byte*>(x.data) + first * x.strides[axis] * size_of(x.dtype);
  }
  if (count > 1) x.strides[axis] *= step;
}

}  // namespace

ConstTensor slice(const ConstTensor& x, int axis, const Slice& range) {
  check_descriptor("slice", x);
  unsigned seen = 0;
  axis = take_axis("slice", axis, x, seen);
  if (range.step == 0) fail(ErrorKind::value, "slice", "step is 0");

  const Index length = x.shape[axis];
  const Index backward = range.step < 0 ? 1 : 0;
  const auto place = [&](std::optional<Index> end, bool high) {
    if (!end) return (high ? length : 0) - backward;
    return std::clamp(*end < 0 ? *end + length : *end, -backward, length - backward);
  };
  const Index start = place(range.start, backward != 0);
  const Index distance = place(range.stop, backward == 0) - start;
  const bool empty = backward != 0 ? distance >= 0 : distance <= 0;
  ConstTensor view = x;
  narrow(view, axis, start, empty ? 0 : (distance + 2 * backward - 1) / range.step + 1, range.step);
  return view;
}

ConstTensor permute_dims(const ConstTensor& x, const Dims& axes) {
  check_descriptor("permute_dims", x);
  if (axes.size() != x.rank()) {
    fail(ErrorKind::value, "permute_dims", "axes ", axes, " must name each axis of shape ",
         x.shape);
  }
  ConstTensor view = x;
  unsigned seen = 0;
  for (int i = 0; i < x.rank(); ++i) {
    const int axis = take_axis("permute_dims", axes[i], x, seen);
    view.shape[i] = x.shape[axis];
    view.strides[i] = x.strides[axis];
  }
  return view;
}

ConstTensor flip(const ConstTensor& x, const Axes& axes) {
  check_descriptor("flip", x);
  unsigned flipped = axes.list() ? 0 : ~0U;
  for (const Index axis : axes.list().value_or(Dims{})) take_axis("flip", axis, x, flipped);
  ConstTensor view = x;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (((flipped >> axis) & 1U) != 0) narrow(view, axis, x.shape[axis] - 1, x.shape[axis], -1);
  }
  return view;
}

}  // namespace detail

ConstTensor broadcast_to(const ConstTensor& x, const Dims& shape) {
  detail::check_descriptor("broadcast_to", x);
  ConstTensor view(x.data, x.dtype, shape, {});
  const int added = shape.size() - x.rank();
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < shape.size(); ++axis) {
    const std::int64_t extent = axis < added ? 1 : x.shape[axis - added];
    fits = shape[axis] >= 0 && (extent == 1 || extent == shape[axis]);
    view.strides.push_back(extent == 1 ? 0 : x.strides[axis - added]);
  }
  if (!fits) {
    detail::fail(ErrorKind::value, "broadcast_to", "shape ", x.shape, " does not broadcast to ",
                 shape);
  }
  return view;
}

}  // namespace ulpzero
