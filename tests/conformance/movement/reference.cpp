// The formulas of ops/movement/movement.hpp: for each element of the output, where it comes from.
#include <ulpzero/tests/conformance/reference.hpp>

#include <ulpzero/tests/conformance/movement/movement.hpp>

namespace ulpzero::conformance {
namespace {

/// A double that rounds to any narrower type as `value` itself would.
double sticky(std::int64_t value) {
  constexpr Bits low = 0x7FF;
  Bits magnitude = value < 0 ? -Bits(value) : Bits(value);
  if (magnitude >> 53 != 0) magnitude = (magnitude | ((magnitude & low) + low)) & ~low;
  return value < 0 ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

Bits converted(DType from, DType to, Bits bits) {
  if (to == DType::boolean) return decode<double>(from, bits) != 0 ? 1 : 0;
  if (is_floating(from) || to == DType::float64) return saturate(to, decode<double>(from, bits));
  const auto value = decode<std::int64_t>(from, bits);
  return is_floating(to) ? encode(to, sticky(value)) : Bits(value);
}

/// Where place i of an axis of length n reads, or -1 for the constant.
std::int64_t source_of(PadMode mode, std::int64_t i, std::int64_t n) {
  if (i >= 0 && i < n) return i;
  switch (mode) {
    case PadMode::edge: return i < 0 ? 0 : n - 1;
    case PadMode::reflect: return i < 0 ? -i : 2 * (n - 1) - i;
    case PadMode::wrap: return (i % n + n) % n;
    default: return -1;
  }
}

}  // namespace

void copy_reference(const Tensor& x, Answer& answer) {
  const Elements elements(x);
  for_each_position(answer, [&](std::int64_t i) { answer.set_bits(i, elements.load(i)); });
}

void astype_reference(const Tensor& x, Answer& answer) {
  const Elements elements(x);
  const DType to = answer.buffer().tensor().dtype;
  for_each_position(answer, [&](std::int64_t i) {
    answer.set_bits(i, converted(x.dtype, to, elements.load(i)));
  });
}

void arange_reference(double start, double step, Answer& answer) {
  const DType type = answer.buffer().tensor().dtype;
  for_each_position(answer, [&](std::int64_t i) {
    answer.set_bits(i, is_floating(type)
                           ? encode(type, std::fma(static_cast<double>(i), step, start))
                           : encode(DType::int64, start) + Bits(i) * encode(DType::int64, step));
  });
}

void concat_reference(const Tensors& parts, int axis, Answer& answer) {
  const std::vector<Elements> elements(parts.begin(), parts.end());
  for_each_position(answer, [&](std::int64_t i) {
    Dims index = index_of(i, answer.buffer().tensor().shape);
    std::size_t part = 0;
    while (index[axis] >= parts[part].shape[axis]) index[axis] -= parts[part++].shape[axis];
    answer.set_bits(i, elements[part].load(position_of(index, parts[part].shape)));
  });
}

void pad_reference(const Tensor& x, PadMode mode, const Dims& before, double value,
                   Answer& answer) {
  const Elements elements(x);
  for_each_position(answer, [&](std::int64_t i) {
    Dims index = index_of(i, answer.buffer().tensor().shape);
    for (int axis = 0; axis < x.rank(); ++axis) {
      index[axis] =
          source_of(mode, index[axis] - (before.empty() ? 0 : before[axis]), x.shape[axis]);
      if (index[axis] < 0) return answer.set_bits(i, encode(x.dtype, value));
    }
    answer.set_bits(i, elements.load(position_of(index, x.shape)));
  });
}

void triangle_reference(const Tensor& x, bool lower, std::int64_t k, Answer& answer) {
  const Elements elements(x);
  for_each_position(answer, [&](std::int64_t i) {
    const Dims index = index_of(i, x.shape);
    const std::int64_t diagonal = index[x.rank() - 1] - index[x.rank() - 2];
    answer.set_bits(i, (lower ? diagonal <= k : diagonal >= k) ? elements.load(i) : 0);
  });
}

}  // namespace ulpzero::conformance
