#include <ulpzero/ops/segment/segment.hpp>

#include <optional>

#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/segment/kernels.hpp>

namespace ulpzero {
namespace detail {

SegmentOperands::SegmentOperands(const ConstTensor& x, const Tensor& y, int axis)
    : dtype(x.dtype), in(x.data), out(y.data) {
  // The strides of an empty tensor, and of an axis of extent 1, were not checked and may be
  // anything.
  const auto stride = [](const ConstTensor& tensor, int a) {
    return tensor.size() > 0 && tensor.shape[a] > 1 ? tensor.strides[a] : 0;
  };
  in_stride = stride(x, axis);
  out_stride = stride(y, axis);
  for (int a = 0; a < x.rank(); ++a) {
    if (a != axis) columns.push({x.shape[a], {stride(x, a), stride(y, a)}});
  }
  columns.sort_by_stride(0);
  columns.merge();
}

void check_offsets(const Call& call, const ConstTensor& offsets) {
  check_indices(call, "offsets", offsets);
  if (offsets.rank() != 1 || offsets.size() == 0) {
    call.fail(ErrorKind::value, "offsets has shape ", offsets.shape,
              " but must be a vector of at least one element");
  }
}

void refuse_offset(const Call& call, const ConstTensor& offsets, Index position, Index entries) {
  const Index offset = read_index(call, offsets, position);
  if (offset < 0 || offset > entries) {
    call.fail(ErrorKind::index, "offset ", offset, " at position ", position, " is outside [0, ",
              entries, "]");
  }
  call.fail(ErrorKind::index, "offset ", offset, " at position ", position,
            " is below the one before it, ", read_index(call, offsets, position - 1));
}

}  // namespace detail

namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

DType type_of_sum(DType type) { return is_floating(type) ? type : DType::int64; }

/// Calls `work(kernels)` if there is anything to write, then waits for the check of the offsets.
template <class Work>
void run_checked(Call& call, const ConstTensor& offsets, Index entries, const Tensor& out,
                 const Work& work) {
  check_apart(call, out, "offsets", offsets);
  on_side<SegmentKernels>(call, [&](auto kernels) {
    if (out.size() == 0 || offsets.size() == 1) return kernels.check_only(call, offsets, entries);
    work(kernels);
  });
  if (const std::optional<Index> position = call.wait_for_alarm())
    refuse_offset(call, offsets, *position, entries);
}

void reduce(const char* op, Folding what, Executor exec, const ConstTensor& x,
            const ConstTensor& offsets, const Tensor& out, const SegmentOptions& options) {
  Call call(op, exec);
  check_input(call, "x", x);
  if (what == Folding::mean) check_floating(call, "x", x);
  check_offsets(call, offsets);
  const int axis = check_axis(call, options.axis, "x", x.shape);
  Dims shape = x.shape;
  shape[axis] = offsets.size() - 1;
  check_output(call, out, what == Folding::sum ? type_of_sum(x.dtype) : x.dtype, shape);
  check_apart(call, out, "x", x);
  run_checked(call, offsets, x.shape[axis], out, [&](auto kernels) {
    kernels.reduce(call, offsets, x.shape[axis], {x, out, axis}, what);
  });
}

}  // namespace

void segment_sum(Executor exec, const ConstTensor& x, const ConstTensor& offsets, const Tensor& out,
                 const SegmentOptions& options) {
  reduce("segment_sum", Folding::sum, exec, x, offsets, out, options);
}

void segment_mean(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                  const Tensor& out, const SegmentOptions& options) {
  reduce("segment_mean", Folding::mean, exec, x, offsets, out, options);
}

void segment_min(Executor exec, const ConstTensor& x, const ConstTensor& offsets, const Tensor& out,
                 const SegmentOptions& options) {
  reduce("segment_min", Folding::min, exec, x, offsets, out, options);
}

void segment_max(Executor exec, const ConstTensor& x, const ConstTensor& offsets, const Tensor& out,
                 const SegmentOptions& options) {
  reduce("segment_max", Folding::max, exec, x, offsets, out, options);
}

void segment_cumulative_sum(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                            const Tensor& out, const SegmentScanOptions& options) {
  Call call("segment_cumulative_sum", exec);
  check_input(call, "x", x);
  check_offsets(call, offsets);
  const int axis = check_axis(call, options.axis, "x", x.shape);
  check_output(call, out, type_of_sum(x.dtype), x.shape);
  check_apart_or_same(call, out, "x", x);
  run_checked(call, offsets, x.shape[axis], out, [&](auto kernels) {
    kernels.scan(call, offsets, x.shape[axis],
                 options.reverse ? SegmentOperands(flip(x, axis), flip(out, axis), axis)
                                 : SegmentOperands(x, out, axis),
                 options.exclusive, options.reverse);
  });
}

}  // namespace ulpzero
