#include <ulpzero/ops/scan/scan.hpp>

#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/scan/kernels.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

ScanProblem make_problem(const ConstTensor& x, const Tensor& out, int axis, bool exclusive) {
  ScanProblem problem{{}, {}, x.dtype, x.data, out.data, exclusive};
  for (int a = 0; a < x.rank(); ++a) {
    // The stride of an axis of one element may be anything.
    if (x.shape[a] == 1) continue;
    const Loop loop{x.shape[a], {x.strides[a], out.strides[a]}};
    if (a == axis) {
      problem.along = loop;
    } else {
      problem.kept.push(loop);
    }
  }
  return problem;
}

void scan(const char* op, Running what, Executor exec, const ConstTensor& x, const Tensor& out,
          const ScanOptions& options) {
  Call call(op, exec);
  check_input(call, "x", x);
  const int axis = check_axis(call, options.axis, "x", x.shape);
  const bool widens = (what == Running::sum || what == Running::prod) && !is_floating(x.dtype);
  check_output(call, out, widens ? DType::int64 : x.dtype, x.shape);
  check_apart_or_same(call, out, "x", x);
  if (x.size() == 0) return;
  const ScanProblem problem =
      options.reverse ? make_problem(flip(x, axis), flip(out, axis), axis, options.exclusive)
                      : make_problem(x, out, axis, options.exclusive);
  on_side<ScanKernels>(call, [&](auto kernels) { kernels.scan(call, problem, what); });
}

}  // namespace

void cumulative_sum(Executor exec, const ConstTensor& x, const Tensor& out,
                    const ScanOptions& options) {
  scan("cumulative_sum", Running::sum, exec, x, out, options);
}

void cumulative_prod(Executor exec, const ConstTensor& x, const Tensor& out,
                     const ScanOptions& options) {
  scan("cumulative_prod", Running::prod, exec, x, out, options);
}

void cumulative_max(Executor exec, const ConstTensor& x, const Tensor& out,
                    const ScanOptions& options) {
  scan("cumulative_max", Running::max, exec, x, out, options);
}

void cumulative_min(Executor exec, const ConstTensor& x, const Tensor& out,
                    const ScanOptions& options) {
  scan("cumulative_min", Running::min, exec, x, out, options);
}

}  // namespace ulpzero
