#include <ulpzero/ops/index/selection.hpp>

#include <optional>
#include <string>
#include <utility>

#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/kernels.hpp>

namespace ulpzero::detail {
namespace {

Selection without_loops(const ConstTensor& table, const ConstTensor& indices, DType dtype,
                        int axis) {
  const Index length = table.shape[axis];
  // The stride of an axis of extent 1 was not checked, and may be anything.
  return {dtype,
          indices.data,
          indices.dtype == DType::int64,
          length,
          length > 1 ? table.strides[axis] : 0,
          {},
          {}};
}

void queue_check(Call& call, const ConstTensor& indices, Index length) {
  on_side<TakeKernels>(call, [&](auto kernels) { kernels.check(call, line_up(indices, length)); });
}

}  // namespace

std::optional<TableLines> lines_of(const Selection& selection) {
  TableLines lines{{}, selection.columns};
  for (const Loop& loop : selection.positions) {
    if (loop.stride[in_table] != 0) {
      lines.across.push(loop);
    } else if (std::exchange(lines.along, loop).extent > 1) {
      return std::nullopt;
    }
  }
  return lines;
}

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

Selection line_up(const ConstTensor& indices, Index length) {
  Selection selection{
      indices.dtype, indices.data, indices.dtype == DType::int64, length, 1, {}, {}};
  for (int i = 0; i < indices.rank(); ++i) {
    selection.positions.push({indices.shape[i], {0, 0, indices.strides[i]}});
  }
  selection.positions.merge();
  return selection;
}

Selection line_up(const ConstTensor& table, const ConstTensor& indices, const ConstTensor& taken,
                  int axis) {
  Selection selection = without_loops(table, indices, taken.dtype, axis);
  for (int i = 0; i < indices.rank(); ++i) {
    selection.positions.push({indices.shape[i], {taken.strides[axis + i], 0, indices.strides[i]}});
  }
  selection.positions.merge();
  for (int i = 0; i < table.rank(); ++i) {
    if (i == axis) continue;
    const int in_result = i < axis ? i : i + indices.rank() - 1;
    selection.columns.push({table.shape[i], {taken.strides[in_result], table.strides[i], 0}});
  }
  return selection;
}

Selection line_up_along(const ConstTensor& table, const ConstTensor& indices,
                        const ConstTensor& taken, int axis) {
  Selection selection = without_loops(table, indices, taken.dtype, axis);
  for (int i = 0; i < indices.rank(); ++i) {
    (i == axis || indices.strides[i] != 0 ? selection.positions : selection.columns)
        .push({indices.shape[i],
               {taken.strides[i], i == axis ? 0 : table.strides[i], indices.strides[i]}});
  }
  // Only one loop runs along a line, so any order of them keeps the order within each line.
  selection.positions.sort_by_stride(in_indices);
  selection.positions.merge();
  return selection;
}

void await_check(Call& call, const ConstTensor& indices, int axis, Index length) {
  if (!call.wait_for_alarm()) return;
  // Kernels meet the indices in the order that suits them. The message names the first in C order.
  queue_check(call, indices, length);
  const Index position = call.wait_for_alarm().value_or(0);
  call.fail(ErrorKind::index, "index ", read_index(call, indices, position), " at position ",
            position, " is outside ", axis < 0 ? "an axis" : "axis " + std::to_string(axis),
            " of length ", length);
}

void check_only(Call& call, const ConstTensor& indices, int axis, Index length) {
  if (indices.size() == 0) return;
  queue_check(call, indices, length);
  await_check(call, indices, axis, length);
}

}  // namespace ulpzero::detail
