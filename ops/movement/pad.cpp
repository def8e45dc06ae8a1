// Padding is a copy of x, then of strips of the output onto its own margins, axis by axis.
#include <algorithm>

#include <ulpzero/core/overlap.hpp>
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/movement/movement.hpp>
#include <ulpzero/ops/scalars.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// A width for each axis.
Dims check_widths(const Call& call, const char* name, Dims widths, const Dims& shape,
                  PadMode mode) {
  if (!widths.empty() && widths.size() != shape.size()) {
    call.fail(ErrorKind::value, name, " is ", widths, " but must have a width for each axis of ",
              shape);
  }
  while (widths.size() < shape.size()) widths.push_back(0);
  for (int axis = 0; axis < shape.size(); ++axis) {
    const Index width = widths[axis];
    if (width < 0 || width > max_size) {
      call.fail(ErrorKind::value, name, " is ", widths, " but its widths must be from 0 to 2^60");
    }
    if (width > 0 && mode != PadMode::constant && shape[axis] == 0) {
      call.fail(ErrorKind::value, "axis ", axis, " of x is empty, so only a constant can pad it");
    }
    if (width > 0 && mode == PadMode::reflect && width >= shape[axis]) {
      call.fail(ErrorKind::value, "a reflection of width ", width, " ", name, " axis ", axis,
                " must be shorter than that axis, of length ", shape[axis]);
    }
  }
  return widths;
}

/// Fills the end of `line` along an axis, where the `length` places before `end` are done.
void extend(const Call& call, const Tensor& line, int axis, Index end, Index length, PadMode mode,
            std::uint64_t constant) {
  const auto part = [&](Index start, Index stop) {
    return ulpzero::slice(line, axis, {start, stop});
  };
  const Index last = line.shape[axis];
  const Index width = last - end;
  if (width == 0) return;
  switch (mode) {
    case PadMode::constant: return run_fill(call, part(end, last), constant);
    case PadMode::edge: return run_copy(call, part(end - 1, end), part(end, last));
    case PadMode::reflect:
      return run_copy(call, ulpzero::flip(part(end - 1 - width, end - 1), axis), part(end, last));
    case PadMode::wrap:
      for (const Index start = end - length; end < last; end += end - start) {
        const Index count = lesser(end - start, last - end);
        run_copy(call, part(start, start + count), part(end, end + count));
      }
  }
}

}  // namespace

void pad(Executor exec, const ConstTensor& x, const Tensor& out, const PadOptions& options) {
  const Call call("pad", exec);
  check_input(call, "x", x);
  const PadMode mode = options.mode;
  if (mode > PadMode::wrap)
    call.fail(ErrorKind::value, "mode ", static_cast<int>(mode), " is unknown");
  const Dims before = check_widths(call, "before", options.before, x.shape, mode);
  const Dims after = check_widths(call, "after", options.after, x.shape, mode);
  Dims shape = x.shape;
  for (int axis = 0; axis < x.rank(); ++axis) shape[axis] += before[axis] + after[axis];
  check_output(call, out, x.dtype, shape);
  check_apart(call, out, "x", x);
  const std::uint64_t constant = bits_as(call, "value", options.value, x.dtype);
  if (out.size() == 0) return;

  // The output, without the margins of its first axes.
  const auto inside = [&](int axes) {
    Tensor view = out;
    for (int axis = 0; axis < axes; ++axis) {
      view = slice(view, axis, {before[axis], before[axis] + x.shape[axis]});
    }
    return view;
  };
  // In a small output, to write the inside twice costs less than a launch for each margin.
  const auto is_margin = [](Index width) { return width > 0; };
  const Index margins =
      std::ranges::count_if(before, is_margin) + std::ranges::count_if(after, is_margin);
  const bool filled =
      mode == PadMode::constant && out.size() < 2 * (margins - 1) * call.tuning().peel_grain;
  if (filled) run_fill(call, out, constant);
  run_copy(call, x, inside(x.rank()));
  for (int axis = x.rank() - 1; axis >= 0 && !filled; --axis) {
    const Tensor line = inside(axis);
    const Index length = x.shape[axis];
    extend(call, line, axis, before[axis] + length, length, mode, constant);
    extend(call, flip(line, axis), axis, after[axis] + length, length, mode, constant);
  }
}

}  // namespace ulpzero
