#include <ulpzero/ops/order/searchsorted.hpp>

#include <algorithm>
#include <cstdint>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/order/searchsorted_kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

void check_rows(const Call& call, const Dims& sorted, const Dims& values) {
  if (sorted.size() == 1) return;
  if (sorted.empty() || sorted.size() != values.size() ||
      !std::equal(sorted.begin(), sorted.end() - 1, values.begin())) {
    call.fail(ErrorKind::value, "sorted has shape ", sorted,
              " but must be one row, or differ only in its last extent from values of shape ",
              values);
  }
}

}  // namespace

void searchsorted(Executor exec, const ConstTensor& sorted, const ConstTensor& values,
                  const Tensor& out, const SearchsortedOptions& options) {
  const Call call("searchsorted", exec);
  check_input(call, "sorted", sorted);
  check_tensor(call, "values", values);
  check_type(call, "values", values, sorted.dtype);
  check_rows(call, sorted.shape, values.shape);
  if (options.side != SearchSide::left && options.side != SearchSide::right) {
    call.fail(ErrorKind::value, "side has the unknown value ", static_cast<int>(options.side));
  }
  check_indices(call, "out", out);
  check_output(call, out, out.dtype, values.shape);
  const int batch_axes = sorted.rank() - 1;
  const Index length = sorted.shape[batch_axes];
  if (out.dtype == DType::int32 && length > INT32_MAX) {
    call.fail(ErrorKind::type, "out is int32 but must be int64 for rows of length ", length);
  }
  check_apart(call, out, "sorted", sorted);
  check_apart(call, out, "values", values);
  if (out.size() == 0) return;
  if (length == 0) return run_fill(call, out, 0);

  SearchProblem problem{sorted, values.data, out, {}, options.side};
  for (int i = 0; i < out.rank(); ++i) {
    problem.loops.push(
        {out.shape[i],
         {out.strides[i], values.strides[i], i < batch_axes ? sorted.strides[i] : 0}});
  }
  problem.loops.sort_by_stride(SearchProblem::in_out);
  problem.loops.merge();
  on_side<SearchKernels>(call, [&](auto kernels) { kernels.search(call, problem); });
}

}  // namespace ulpzero
