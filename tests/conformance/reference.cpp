#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ulpzero::conformance {

Tensor rows_of(const Tensor& tensor, const Dims& axes) {
  Tensor rows(tensor.data, tensor.dtype, {}, {});
  for (const bool last : {false, true}) {
    for (int axis = 0; axis < tensor.rank(); ++axis) {
      if ((std::count(axes.begin(), axes.end(), axis) != 0) != last) continue;
      rows.shape.push_back(tensor.shape[axis]);
      rows.strides.push_back(tensor.strides[axis]);
    }
  }
  return rows;
}

std::int64_t row_length(const Dims& shape, const Dims& axes) {
  std::int64_t length = 1;
  for (const std::int64_t axis : axes) length *= shape[static_cast<int>(axis)];
  return length;
}

Dims index_of(std::int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

std::int64_t position_of(const Dims& index, const Dims& shape) {
  std::int64_t position = 0;
  for (int axis = 0; axis < shape.size(); ++axis) position = position * shape[axis] + index[axis];
  return position;
}

void share_rows(std::int64_t rows, std::int64_t length,
                const std::function<void(std::int64_t, std::int64_t)>& body) {
  const std::int64_t parts = std::min(rows, 1 + (rows * length >> 16));
#pragma omp parallel for schedule(dynamic) if (parts > 1)
  for (std::int64_t part = 0; part < parts; ++part) {
    body(rows * part / parts, rows * (part + 1) / parts);
  }
}

Bits saturate(DType type, double value) {
  if (is_floating(type)) return encode(type, value);
  if (std::isnan(value)) return 0;
  const bool is_signed = size_of(type) > 1;
  const int bits = type == DType::boolean ? 1 : 8 * size_of(type) - (is_signed ? 1 : 0);
  const double beyond = std::ldexp(1, bits);
  if (value >= beyond) return (Bits{1} << bits) - 1;
  return encode(type, std::trunc(std::max(value, is_signed ? -beyond : 0)));
}

Answer::Answer(const Operand& output)
    : buffer_(Executor::host(), {output.dtype, output.shape}),
      elements_(buffer_.tensor()),
      type_(output.dtype) {
  if (!is_floating(type_)) return;
  rounding_ = (decode<double>(type_, encode(type_, 1) + 1) - 1) / 2;
  smallest_ = decode<double>(type_, 1);
  largest_ = decode<double>(type_, encode(type_, std::numeric_limits<double>::infinity()) - 1);
}

void Answer::note_inaccuracy(long double stored, long double precise, long double allowed) {
  std::ostringstream text;
  text << std::setprecision(19) << "the formula gives " << stored << ", which is not within "
       << std::setprecision(3) << allowed << " of " << std::setprecision(19) << precise;
#pragma omp critical
  inaccuracy_ = text.str();
}

}  // namespace ulpzero::conformance
