#include <ulpzero/ops/index/compress.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/compress_kernels.hpp>
#include <ulpzero/ops/index/kernels.hpp>
#include <ulpzero/ops/schedules/compact_flat.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

Index compress_elements(Call& call, const ConstTensor& mask, const ConstTensor& x,
                        const Tensor& out) {
  Index count = 0;
  on_side<CompressKernels>(call,
                           [&](auto kernels) { count = kernels.compress(call, mask, x, out); });
  return count;
}

/// Lists the positions that the mask selects, and takes those.
Index compress_along(Call& call, const ConstTensor& mask, const ConstTensor& x, Tensor out,
                     int axis) {
  ConstTensor positions;
  on_side<CompressKernels>(
      call, [&](auto kernels) { positions = kernels.positions(call, mask, out.shape[axis]); });
  out.shape[axis] = positions.size();
  if (out.size() > 0) {
    on_side<TakeKernels>(call, [&](auto kernels) {
      kernels.take(call, line_up(x, positions, out, axis), x.data, out.data, {});
    });
  }
  return positions.size();
}

/// That `out` has x's extents except along the axis, and the mask is no longer than that.
void check_along(const Call& call, const ConstTensor& mask, const ConstTensor& x, const Tensor& out,
                 int axis) {
  check_one_axis(call, "mask", mask);
  if (mask.size() > x.shape[axis]) {
    call.fail(ErrorKind::value, "mask has length ", mask.size(), " but axis ", axis,
              " of x has length ", x.shape[axis]);
  }
  Dims shape = x.shape;
  if (out.rank() == x.rank()) shape[axis] = out.shape[axis];
  check_output(call, out, x.dtype, shape);
}

}  // namespace

std::int64_t compress(Executor exec, const ConstTensor& mask, const ConstTensor& x,
                      const Tensor& out, const CompressOptions& options) {
  Call call("compress", exec);
  check_tensor(call, "mask", mask);
  check_type(call, "mask", mask, DType::boolean);
  check_input(call, "x", x);
  const int axis = options.axis ? check_axis(call, *options.axis, "x", x.shape) : 0;
  if (options.axis) {
    check_along(call, mask, x, out, axis);
  } else {
    check_shape(call, "mask", mask, x.shape);
    check_one_axis(call, "out", out);
    check_output(call, out, x.dtype, out.shape);
  }
  check_apart(call, out, "mask", mask);
  check_apart(call, out, "x", x);
  if (mask.size() == 0) return 0;
  if (!options.axis) return compress_elements(call, mask, x, out);
  if (x.size() != x.shape[axis]) return compress_along(call, mask, x, out, axis);
  // The other axes have one element, so no list is needed.
  return compress_elements(call, mask, {x.data, x.dtype, mask.shape, {x.strides[axis]}},
                           {out.data, out.dtype, {out.shape[axis]}, {out.strides[axis]}});
}

std::int64_t nonzero(Executor exec, const ConstTensor& x, const Tensor& out) {
  Call call("nonzero", exec);
  (x.dtype == DType::boolean ? check_tensor : check_input)(call, "x", x);
  check_output(call, out, DType::int64, {out.rank() > 0 ? out.shape[0] : 0, x.rank()});
  check_apart(call, out, "x", x);
  Index count = 0;
  if (x.size() > 0) {
    on_side<CompressKernels>(call, [&](auto kernels) { count = kernels.nonzero(call, x, out); });
  }
  return count;
}

}  // namespace ulpzero
