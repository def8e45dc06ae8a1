#include <ulpzero/ops/spatial/window.hpp>

#include <ulpzero/core/overlap.hpp>

namespace ulpzero::detail {

Index check_window(const Call& call, const Window& window, const Dims& x_shape, int axis) {
  const auto at_least = [&](const char* name, Index value, Index least) {
    if (value >= least) return;
    call.fail(ErrorKind::value, name, " is ", value, " along axis ", axis, " but must be at least ",
              least);
  };
  at_least("the window's size", window.taps, 1);
  at_least("stride", window.stride, 1);
  at_least("padding", window.padding, 0);
  at_least("dilation", window.dilation, 1);
  if (window.padding > (max_size - x_shape[axis]) / 2) {
    call.fail(ErrorKind::value, "padding is ", window.padding, " along axis ", axis,
              ", which overflows the limit of 2^60 elements");
  }
  const Index padded = x_shape[axis] + 2 * window.padding;
  const Index room = padded + (window.ceil_mode ? lesser(window.stride, max_size) - 1 : 0);
  Index reach = 0;  // From the first tap to the last.
  if (__builtin_mul_overflow(window.taps - 1, window.dilation, &reach) || reach >= room) {
    call.fail(ErrorKind::value, "a window of ", window.taps, " with dilation ", window.dilation,
              " is larger than axis ", axis, " of x, which has shape ", x_shape, " and padding ",
              window.padding);
  }
  const Index starts =
      window.ceil_mode ? lesser(room - reach, padded - window.padding) : room - reach;
  return (starts - 1) / window.stride + 1;
}

}  // namespace ulpzero::detail
