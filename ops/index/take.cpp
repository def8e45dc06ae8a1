#include <ulpzero/ops/index/take.hpp>

#include <cstddef>
#include <cstdint>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/kernels.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)

/// The table's shape, with the shape of the indices in place of the axis.
Dims taken_shape(const Call& call, const Dims& table, const Dims& indices, int axis) {
  if (table.size() - 1 + indices.size() > max_rank) {
    call.fail(ErrorKind::value, "indices of shape ", indices, " into a table of shape ", table,
              " give more than ", max_rank, " axes");
  }
  Dims shape;
  for (int i = 0; i < axis; ++i) shape.push_back(table[i]);
  for (const Index extent : indices) shape.push_back(extent);
  for (int i = axis + 1; i < table.size(); ++i) shape.push_back(table[i]);
  return shape;
}

Selection line_up(const ConstTensor& table, const ConstTensor& indices, const ConstTensor& taken,
                  int axis) {
  const Index length = table.shape[axis];
  // The strides of an empty tensor, and of an axis of extent 1, were not checked and may be
  // anything.
  const bool moves = table.size() > 0;
  Selection selection{table.dtype,
                      indices.data,
                      indices.dtype == DType::int64,
                      length,
                      moves && length > 1 ? table.strides[axis] : 0,
                      {},
                      {}};
  for (int i = 0; i < indices.rank(); ++i) {
    selection.positions.push(
        {indices.shape[i], {moves ? taken.strides[axis + i] : 0, 0, indices.strides[i]}});
  }
  selection.positions.merge();
  for (int i = 0; i < table.rank(); ++i) {
    if (i == axis) continue;
    const int in_result = i < axis ? i : i + indices.rank() - 1;
    selection.columns.push({table.shape[i], {taken.strides[in_result], table.strides[i], 0}});
  }
  return selection;
}

/// Calls `move(kernels, selection)` if there is anything to move, then waits for the index check.
template <class Move>
void run_checked(Call& call, const ConstTensor& table, const ConstTensor& indices,
                 const ConstTensor& taken, int axis, const Move& move) {
  const Selection selection = line_up(table, indices, taken, axis);
  on_side<TakeKernels>(call, [&](auto kernels) {
    if (table.size() == 0) return kernels.check_only(call, selection);
    move(kernels, selection);
  });

  const std::optional<Index> position = call.wait_for_alarm();
  if (!position) return;
  const Index index = read_index(call, indices, *position);
  call.fail(ErrorKind::index, "index ", index, " at position ", *position, " is outside axis ",
            axis, " of length ", selection.length);
}

}  // namespace

void take(Executor exec, const ConstTensor& table, const ConstTensor& indices, const Tensor& out,
          const TakeOptions& options) {
  Call call("take", exec);
  check_input(call, "table", table);
  check_indices(call, "indices", indices);
  const int axis = check_axis(call, options.axis, "table", table.shape);
  check_output(call, out, table.dtype, taken_shape(call, table.shape, indices.shape, axis));
  check_apart(call, out, "table", table);
  check_apart(call, out, "indices", indices);
  if (indices.size() == 0) return;
  run_checked(call, table, indices, out, axis, [&](auto kernels, const Selection& selection) {
    kernels.take(call, selection, table.data, out.data);
  });
}

void take_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& indices,
                   const Tensor& out, const TakeOptions& options) {
  Call call("take_gradient", exec);
  check_input(call, "grad", grad);
  check_floating(call, "grad", grad);
  check_indices(call, "indices", indices);
  check_output(call, out, grad.dtype, out.shape);
  const int axis = check_axis(call, options.axis, "out", out.shape);
  check_shape(call, "grad", grad, taken_shape(call, out.shape, indices.shape, axis));
  check_apart(call, out, "grad", grad);
  check_apart(call, out, "indices", indices);
  if (indices.size() == 0) {
    return run_fill(call, out, 0);
  }
  run_checked(call, out, indices, grad, axis, [&](auto kernels, const Selection& selection) {
    kernels.gradient(call, selection, grad.data, out);
  });
}

}  // namespace ulpzero
