#include <ulpzero/ops/index/scatter.hpp>

#include <ulpzero/ops/broadcast.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/kernels.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

void check_within(const Call& call, const Dims& indices, const char* name, const Dims& shape,
                  int free_axis) {
  if (indices.size() != shape.size()) {
    call.fail(ErrorKind::value, "indices has shape ", indices, " and ", name, " has shape ", shape,
              ", but they must have one rank");
  }
  for (int i = 0; i < shape.size(); ++i) {
    if (i == free_axis || indices[i] <= shape[i]) continue;
    call.fail(ErrorKind::value, "indices of shape ", indices, " do not fit along axis ", i, " of ",
              name, ", which has shape ", shape);
  }
}

/// Makes the checks, and calls `put(selection)` if there is anything to put.
template <class Put>
void run_checked(Call& call, const ConstTensor& source, const ConstTensor& indices,
                 const Tensor& out, int given_axis, Takes takes, const Put& put) {
  check_input(call, "source", source);
  check_takes(call, "source", source.dtype, takes);
  check_indices(call, "indices", indices);
  check_output(call, out, source.dtype, out.shape);
  const int axis = check_axis(call, given_axis, "out", out.shape);
  check_within(call, indices.shape, "out", out.shape, axis);
  check_within(call, indices.shape, "source", source.shape, -1);
  check_apart(call, out, "source", source);
  check_apart(call, out, "indices", indices);
  if (indices.size() == 0 || out.size() == 0)
    return check_only(call, indices, axis, out.shape[axis]);
  put(line_up_along(out, indices, source, axis));
  await_check(call, indices, axis, out.shape[axis]);
}

Takes types_of(const Call& call, ScatterReduction reduce) {
  switch (reduce) {
    case ScatterReduction::sum: return Takes::numbers;
    case ScatterReduction::mean: return Takes::floating;
    case ScatterReduction::min:
    case ScatterReduction::max: return Takes::any;
  }
  call.fail(ErrorKind::value, "reduce is ", static_cast<int>(reduce),
            " but must be sum, mean, min or max");
}

}  // namespace

void scatter(Executor exec, const ConstTensor& source, const ConstTensor& indices,
             const Tensor& out, const ScatterOptions& options) {
  Call call("scatter", exec);
  run_checked(call, source, indices, out, options.axis, Takes::any, [&](const Selection& lined_up) {
    on_side<ScatterKernels>(
        call, [&](auto kernels) { kernels.scatter(call, lined_up, source.data, out.data); });
  });
}

void scatter_reduce(Executor exec, const ConstTensor& source, const ConstTensor& indices,
                    const Tensor& out, const ScatterReduceOptions& options) {
  Call call("scatter_reduce", exec);
  const auto old = options.include_self ? Accumulation::Old::joined : Accumulation::Old::replaced;
  run_checked(call, source, indices, out, options.axis, types_of(call, options.reduce),
              [&](const Selection& lined_up) {
                accumulate(call, {lined_up, source.data, out, old, options.reduce});
              });
}

}  // namespace ulpzero
