#include <ulpzero/ops/order/unique.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/order/unique_kernels.hpp>
#include <ulpzero/ops/schedules/compact_flat.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/sort.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

void check_arguments(const Call& call, const ConstTensor& x, const Tensor& values,
                     const UniqueOptions& options) {
  check_input(call, "x", x);
  check_one_axis(call, "values", values);
  Arguments arguments(call);
  arguments.input("x", x);
  arguments.output("values", values, x.dtype, values.shape);
  if (options.counts) arguments.output("counts", *options.counts, DType::int64, values.shape);
  if (options.inverse) arguments.output("inverse", *options.inverse, DType::int64, x.shape);
  if (options.indices) arguments.output("indices", *options.indices, DType::int64, values.shape);
}

}  // namespace

std::int64_t unique(Executor exec, const ConstTensor& x, const Tensor& values,
                    const UniqueOptions& options) {
  Call call("unique", exec);
  check_arguments(call, x, values, options);
  const Index length = x.size();
  if (length == 0) return 0;

  RunsProblem runs{{nullptr, x.dtype, {length}}, {}, values, options};
  if (options.indices || options.inverse) {
    runs.positions = Tensor(nullptr, position_type(length), {length});
  }
  // Elements that are not evenly spaced are copied, and sorted where they land.
  const Loops loops = in_c_order(x);
  const bool in_line = loops.size() <= 1;
  const auto sorting = [&] {
    const ConstTensor line(x.data, x.dtype, {length}, {loops.innermost().stride[0]});
    return AxisSort{.keys = in_line ? line : ConstTensor(runs.sorted),
                    .sorted_keys = runs.sorted,
                    .indices = runs.positions};
  };

  Index count = 0;
  on_side<UniqueKernels>(call, [&](auto kernels) {
    ScratchLayout layout;
    layout.add(size_of(x.dtype));  // The element before the first.
    const Index sorted = layout.add(length * size_of(x.dtype));
    const Index positions =
        layout.add(runs.positions ? length * size_of(runs.positions->dtype) : 0);
    const Index rest =
        layout.add(greater(sort_scratch(call, sorting()), kernels.scratch_bytes(call, runs)));
    std::byte* const scratch = call.lease(layout.bytes());
    runs.sorted.data = scratch + sorted;
    if (runs.positions) runs.positions->data = scratch + positions;

    if (!in_line) run_copy(call, x, Tensor(runs.sorted.data, x.dtype, x.shape));
    run_sort(call, sorting(), scratch + rest);
    count = kernels.find_runs(call, runs, scratch + rest);
  });
  return count;
}

}  // namespace ulpzero
