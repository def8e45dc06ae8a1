#include <ulpzero/tests/conformance/operand.hpp>

#include <algorithm>

namespace ulpzero::conformance {

std::string spell(const Dims& dims, const char* none) {
  std::string text;
  for (const std::int64_t value : dims) text += (text.empty() ? "" : "x") + std::to_string(value);
  return dims.empty() ? none : text;
}

std::string name_of(const Layout& layout) {
  std::string name;
  const auto add = [&](bool present, const std::string& part) {
    if (present) name += (name.empty() ? "" : "+") + part;
  };
  add(layout.left, "left");
  add(!layout.order.empty(), "order" + spell(layout.order));
  add(layout.step != 1, "step" + std::to_string(layout.step));
  add(layout.pad != 0, "pad" + std::to_string(layout.pad));
  add(layout.offset != 0, "offset" + std::to_string(layout.offset));
  add(!layout.flip.empty(), "flip" + spell(layout.flip));
  add(!layout.broadcast.empty(), "broadcast" + spell(layout.broadcast));
  return name;
}

Tensor Operand::descriptor() const {
  Dims strides = shape;
  // Unsigned, so that an overflowing shape gets as far as the operator, whose error names it.
  auto stride = static_cast<std::uint64_t>(layout.step);
  for (int place = shape.size() - 1; place >= 0; --place) {
    int axis = layout.left ? shape.size() - 1 - place : place;
    if (!layout.order.empty()) axis = static_cast<int>(layout.order[place]);
    const auto among = [&](const Dims& axes) {
      return std::count(axes.begin(), axes.end(), axis) != 0;
    };
    strides[axis] = 0;
    if (among(layout.broadcast)) continue;
    strides[axis] = static_cast<std::int64_t>(among(layout.flip) ? -stride : stride);
    stride *= static_cast<std::uint64_t>(std::max<std::int64_t>(shape[axis], 1) + layout.pad);
  }
  return {nullptr, dtype, shape, strides};
}

std::int64_t Operand::bytes() const { return distinct(descriptor()).size() * size_of(dtype); }

Tensor distinct(Tensor tensor) {
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.strides[axis] == 0)
      tensor.shape[axis] = std::min<std::int64_t>(tensor.shape[axis], 1);
  }
  return tensor;
}

}  // namespace ulpzero::conformance
