#include <ulpzero/core/dims.hpp>

#include <ostream>

#include <ulpzero/core/fail.hpp>

namespace ulpzero {

void Dims::too_many() {
  detail::fail(ErrorKind::value, "Dims", "a tensor has at most ", max_rank, " axes");
}

std::ostream& operator<<(std::ostream& stream, const Dims& dims) {
  stream << '(';
  for (int axis = 0; axis < dims.size(); ++axis) stream << (axis == 0 ? "" : ", ") << dims[axis];
  return stream << ')';
}

Dims c_strides(const Dims& shape) {
  Dims strides = shape;
  // Unsigned, so that an overflowing shape gets as far as the operator, whose error names it.
  std::uint64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    strides[axis] = static_cast<std::int64_t>(stride);
    stride *= static_cast<std::uint64_t>(std::max<std::int64_t>(shape[axis], 1));
  }
  return strides;
}

}  // namespace ulpzero
