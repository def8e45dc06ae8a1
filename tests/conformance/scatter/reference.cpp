// take_along_axis and the scatters, from their declarations in ops/index.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <utility>

#include <ulpzero/tests/conformance/scatter/scatter.hpp>

namespace ulpzero::conformance {
namespace {

/// The position of an element in a tensor that repeats along its axes of extent 1.
std::int64_t broadcast_position(Dims at, const Dims& shape) {
  for (int a = 0; a < shape.size(); ++a) at[a] %= shape[a];
  return position_of(at, shape);
}

}  // namespace

void take_along_reference(const Tensor& x, const Tensor& indices, int axis, Answer& answer) {
  const Elements from(x);
  const Elements index(indices);
  for_each_position(answer, [&](std::int64_t position) {
    Dims at = index_of(position, answer.buffer().tensor().shape);
    at[axis] = row_at(index, indices.dtype, broadcast_position(at, indices.shape), x.shape[axis]);
    answer.set_bits(position, from.load(broadcast_position(at, x.shape)));
  });
}

void scatter_reference(const Tensors& inputs, int axis, std::optional<ScatterReduction> reduce,
                       bool include_self, Answer& answer) {
  const Tensor& source = inputs[0];
  const Tensor& indices = inputs[1];
  const Tensor& old = inputs[2];
  copy_into(answer, old);
  if (indices.size() == 0) return;

  const Elements from(source);
  const Elements index(indices);
  const Elements before(old);
  const std::int64_t count = indices.shape[axis];
  Dims lines = indices.shape;
  lines[axis] = 1;
  share_rows(indices.size() / count, count, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t line = first; line < last; ++line) {
      Dims at = index_of(line, lines);
      std::vector<std::pair<std::int64_t, std::int64_t>> sent;  // To a row, from a position.
      for (at[axis] = 0; at[axis] < count; ++at[axis]) {
        sent.emplace_back(
            row_at(index, indices.dtype, position_of(at, indices.shape), old.shape[axis]),
            position_of(at, source.shape));
      }
      std::sort(sent.begin(), sent.end());
      std::vector<Bits> own;
      for (auto next = sent.begin(); next != sent.end(); own.clear()) {
        at[axis] = next->first;
        for (; next != sent.end() && next->first == at[axis]; ++next)
          own.push_back(from.load(next->second));
        const std::int64_t position = position_of(at, old.shape);
        if (!reduce) {
          answer.set_bits(position, own.back());
        } else {
          set_fold(answer, position, *reduce, own,
                   include_self ? std::optional(before.load(position)) : std::nullopt);
        }
      }
    }
  });
}

}  // namespace ulpzero::conformance
