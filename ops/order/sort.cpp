#include <ulpzero/ops/order/sort.hpp>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/schedules/sort.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// Checks the keys and the axis.
AxisSort sort_of(const Call& call, const char* name, const ConstTensor& keys, int axis,
                 bool descending) {
  check_input(call, name, keys);
  return {keys, check_axis(call, axis, name, keys.shape), descending};
}

void lease_and_sort(Call& call, const AxisSort& problem) {
  run_sort(call, problem, call.lease(sort_scratch(call, problem)));
}

}  // namespace

void sort(Executor exec, const ConstTensor& x, const Tensor& out, const SortOptions& options) {
  Call call("sort", exec);
  AxisSort problem = sort_of(call, "x", x, options.axis, options.descending);
  Arguments arguments(call);
  arguments.input("x", x);
  arguments.output("out", out, x.dtype, x.shape, 1);
  if (options.indices) arguments.output("indices", *options.indices, DType::int64, x.shape);
  problem.sorted_keys = out;
  problem.indices = options.indices;
  lease_and_sort(call, problem);
}

void argsort(Executor exec, const ConstTensor& x, const Tensor& out, const OrderOptions& options) {
  Call call("argsort", exec);
  AxisSort problem = sort_of(call, "x", x, options.axis, options.descending);
  check_output(call, out, DType::int64, x.shape);
  check_apart(call, out, "x", x);
  problem.indices = out;
  lease_and_sort(call, problem);
}

void sort_by_key(Executor exec, const ConstTensor& keys, const ConstTensor& values,
                 const Tensor& sorted_keys, const Tensor& sorted_values,
                 const OrderOptions& options) {
  Call call("sort_by_key", exec);
  AxisSort problem = sort_of(call, "keys", keys, options.axis, options.descending);
  Arguments for_keys(call);
  for_keys.input("keys", keys);
  for_keys.input("values", values, values.dtype, keys.shape);
  for_keys.output("sorted_keys", sorted_keys, keys.dtype, keys.shape, 1);
  // Again with the values first, which are what this output may be.
  Arguments for_values(call);
  for_values.input("values", values);
  for_values.input("keys", keys);
  for_values.input("sorted_keys", sorted_keys);
  for_values.output("sorted_values", sorted_values, values.dtype, keys.shape, 1);
  problem.sorted_keys = sorted_keys;
  problem.values = values;
  problem.sorted_values = sorted_values;
  lease_and_sort(call, problem);
}

}  // namespace ulpzero
