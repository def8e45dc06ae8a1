// take and its gradient, from their declarations in ops/index/take.hpp. Both see a tensor as
// (outer, middle, inner), where the middle is the table's axis or the flattened indices.
#include <ulpzero/tests/conformance/reference.hpp>

#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {
namespace {

struct Extents {
  Extents(const Dims& shape, int axis) : length(shape[axis]) {
    for (int a = 0; a < axis; ++a) outer *= shape[a];
    for (int a = axis + 1; a < shape.size(); ++a) inner *= shape[a];
  }
  std::int64_t outer = 1;
  std::int64_t length;
  std::int64_t inner = 1;
};

std::int64_t row_at(const Elements& indices, DType type, std::int64_t i, std::int64_t length) {
  const auto index = decode<std::int64_t>(type, indices.load(i));
  return index < 0 ? index + length : index;
}

template <class C>
void sum_by_row(const Tensor& grad, const Tensor& indices, int axis, Answer& answer) {
  const Extents table(answer.buffer().tensor().shape, axis);
  const Elements from(grad);
  const Elements index(indices);
  const std::int64_t count = indices.size();
  std::map<std::int64_t, std::vector<std::int64_t>> sources;
  for (std::int64_t i = 0; i < count; ++i) {
    sources[row_at(index, indices.dtype, i, table.length)].push_back(i);
  }
  fill(Executor::host(), answer.buffer().tensor(), constant(0));
  std::vector<C> terms;
  for (const auto& [row, positions] : sources) {
    for (std::int64_t a = 0; a < table.outer; ++a) {
      for (std::int64_t b = 0; b < table.inner; ++b) {
        terms.clear();
        for (const std::int64_t i : positions) {
          terms.push_back(decode<C>(grad.dtype, from.load((a * count + i) * table.inner + b)));
        }
        answer.set((a * table.length + row) * table.inner + b, sum_of<C>(terms));
      }
    }
  }
}

}  // namespace

void take_reference(const Tensor& table, const Tensor& indices, int axis, Answer& answer) {
  const Extents shape(table.shape, axis);
  const Elements from(table);
  const Elements index(indices);
  const std::int64_t count = indices.size();
  for (std::int64_t a = 0; a < shape.outer; ++a) {
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t row = row_at(index, indices.dtype, i, shape.length);
      for (std::int64_t b = 0; b < shape.inner; ++b) {
        answer.set_bits((a * count + i) * shape.inner + b,
                        from.load((a * shape.length + row) * shape.inner + b));
      }
    }
  }
}

void take_gradient_reference(const Tensor& grad, const Tensor& indices, int axis, Answer& answer) {
  (grad.dtype == DType::float64 ? sum_by_row<double> : sum_by_row<float>)(grad, indices, axis,
                                                                          answer);
}

}  // namespace ulpzero::conformance
