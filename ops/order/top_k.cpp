#include <ulpzero/ops/order/top_k.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/order/top_k_kernels.hpp>

namespace ulpzero {

using namespace detail;  // NOLINT(google-build-using-namespace)

void top_k(Executor exec, const ConstTensor& x, std::int64_t k, const Tensor& values,
           const Tensor& indices, const TopKOptions& options) {
  Call call("top_k", exec);
  check_input(call, "x", x);
  const int axis = check_axis(call, options.axis, "x", x.shape);
  const Index length = x.shape[axis];
  if (k < 0 || k > length) {
    call.fail(ErrorKind::value, "k is ", k, " but must be between 0 and ", length,
              ", the length of axis ", axis);
  }
  Dims shape = x.shape;
  shape[axis] = k;
  Arguments arguments(call);
  arguments.input("x", x);
  arguments.output("values", values, x.dtype, shape);
  check_indices(call, "indices", indices);
  arguments.output("indices", indices, indices.dtype, shape);
  if (indices.dtype == DType::int32 && length - 1 > INT32_MAX) {
    call.fail(ErrorKind::type, "indices is int32, which cannot number axis ", axis, " of length ",
              length);
  }
  if (values.size() == 0) return;
  ConstTensor rows = x;
  if (x.strides[axis] == 0) rows.shape[axis] = k;  // Of equal elements the first win.
  on_side<TopKKernels>(call, [&](auto kernels) {
    kernels.select(call, {rows, values, indices, axis, options.largest});
  });
}

}  // namespace ulpzero
