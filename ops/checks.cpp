#include <ulpzero/ops/checks.hpp>

#include <bit>
#include <cstdint>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/core/overlap.hpp>

namespace ulpzero::detail {
namespace {

void check_named_output(const Call& call, const char* name, const ConstTensor& out, DType dtype,
                        const Dims& shape) {
  check_tensor(call, name, out);
  check_type(call, name, out, dtype);
  check_shape(call, name, out, shape);
  if (out.size() > 0 && may_overlap_itself(out)) {
    call.fail(ErrorKind::value, name, " may overlap itself: it has shape ", out.shape,
              " and strides ", out.strides);
  }
}

void check_named_apart(const Call& call, const char* out_name, const ConstTensor& out,
                       const char* name, const ConstTensor& input) {
  if (call.planning() || out.size() == 0 || input.size() == 0) return;
  if (may_overlap(out, input)) {
    call.fail(ErrorKind::value, out_name, " at ", out.data, " with strides ", out.strides,
              " overlaps ", name, " at ", input.data, " with strides ", input.strides);
  }
}

}  // namespace

void check_tensor(const Call& call, const char* name, const ConstTensor& tensor) {
  if (tensor.dtype > all_dtypes.back()) {
    call.fail(ErrorKind::type, name, " has the unknown type ", static_cast<int>(tensor.dtype));
  }
  if (tensor.strides.size() != tensor.rank()) {
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " but strides ", tensor.strides);
  }
  Index size = 1;
  for (const Index extent : tensor.shape) {
    if (extent < 0) call.fail(ErrorKind::value, name, " has a negative extent: ", tensor.shape);
    if (__builtin_mul_overflow(size, greater<Index>(extent, 1), &size) || size > max_size) {
      call.fail(ErrorKind::value, name, " has shape ", tensor.shape,
                ", which overflows the limit of 2^60 elements");
    }
  }
  if (tensor.size() == 0) return;
  if (!footprint(tensor)) {
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " and strides ", tensor.strides,
              ", which overflow the limit of 2^60 bytes");
  }
  if (call.planning()) return;

  if (tensor.data == nullptr) {
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " but its data is null");
  }
  if (!is_aligned(tensor.data, size_of(tensor.dtype))) {
    call.fail(ErrorKind::value, name, " is at ", tensor.data, ", which is not aligned for ",
              tensor.dtype);
  }
  if (const char* const memory = call.queue().unreachable(tensor.data)) {
    call.fail(ErrorKind::value, name, " is in ", memory, " at ", tensor.data,
              ", which this execution space cannot reach");
  }
}

void check_input(const Call& call, const char* name, const ConstTensor& tensor) {
  check_tensor(call, name, tensor);
  if (!is_built(tensor.dtype)) {
    call.fail(ErrorKind::type, name, " is ", tensor.dtype,
              ", which ULPZERO_TYPES left out of this build");
  }
}

void check_output(const Call& call, const Tensor& out, DType dtype, const Dims& shape) {
  check_named_output(call, "out", out, dtype, shape);
}

void check_floating(const Call& call, const char* name, const ConstTensor& tensor) {
  if (!is_floating(tensor.dtype)) {
    call.fail(ErrorKind::type, name, " is ", tensor.dtype, " but must have a floating type");
  }
}

void check_type(const Call& call, const char* name, const ConstTensor& tensor, DType dtype) {
  if (tensor.dtype != dtype) {
    call.fail(ErrorKind::type, name, " is ", tensor.dtype, " but must be ", dtype);
  }
}

void check_shape(const Call& call, const char* name, const ConstTensor& tensor, const Dims& shape) {
  if (tensor.shape != shape) {
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " but must have shape ", shape);
  }
}

void check_indices(const Call& call, const char* name, const ConstTensor& indices) {
  check_tensor(call, name, indices);
  if (indices.dtype != DType::int32 && indices.dtype != DType::int64) {
    call.fail(ErrorKind::type, name, " is ", indices.dtype, " but must be int32 or int64");
  }
}

Index read_index(const Call& call, const ConstTensor& indices, Index position) {
  Index offset = 0;
  for (int axis = indices.rank() - 1; axis >= 0; position /= indices.shape[axis--]) {
    offset += position % indices.shape[axis] * indices.strides[axis];
  }
  const auto read = [&](auto value) -> Index {
    call.queue().copy(call.op(), &value, static_cast<const decltype(value)*>(indices.data) + offset,
                      sizeof(value));
    call.queue().fence(call.op());
    return value;
  };
  return indices.dtype == DType::int64 ? read(std::int64_t{}) : read(std::int32_t{});
}

void check_apart(const Call& call, const Tensor& out, const char* name, const ConstTensor& input) {
  check_named_apart(call, "out", out, name, input);
}

void check_apart_or_same(const Call& call, const Tensor& out, const char* name,
                         const ConstTensor& input) {
  if (!same_elements(out, input)) check_apart(call, out, name, input);
}

int check_axis(const Call& call, Index axis, const char* name, const Dims& shape) {
  if (axis < -shape.size() || axis >= shape.size()) {
    call.fail(ErrorKind::value, "axis ", axis, " is outside ", name, ", which has rank ",
              shape.size(), " and shape ", shape);
  }
  return static_cast<int>(axis < 0 ? axis + shape.size() : axis);
}

unsigned check_axes(const Call& call, const Axes& axes, const char* name, const Dims& shape) {
  const std::optional<Dims>& list = axes.list();
  if (!list) return (1U << shape.size()) - 1;
  unsigned reduced = 0;
  for (const Index axis : *list) {
    const unsigned bit = 1U << check_axis(call, axis, name, shape);
    if ((reduced & bit) != 0) call.fail(ErrorKind::value, "axis ", axis, " is repeated in ", *list);
    reduced |= bit;
  }
  return reduced;
}

void check_range(const Call& call, const char* name, double value, double highest) {
  // As bits: a comparison would follow the caller's flush-to-zero mode.
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (bits > std::bit_cast<std::uint64_t>(highest) && bits != format_of(DType::float64).sign) {
    call.fail(ErrorKind::value, name, " is ", value, " but must be between 0 and ", highest);
  }
}

void Arguments::input(const char* name, const ConstTensor& tensor) {
  seen_.at(count_++) = {name, tensor};
}

void Arguments::input(const char* name, const ConstTensor& tensor, DType dtype, const Dims& shape) {
  check_tensor(call_, name, tensor);
  check_type(call_, name, tensor, dtype);
  check_shape(call_, name, tensor, shape);
  input(name, tensor);
}

void Arguments::output(const char* name, const Tensor& out, DType dtype, const Dims& shape,
                       std::size_t in_place) {
  check_named_output(call_, name, out, dtype, shape);
  const ConstTensor tensor = out;
  for (std::size_t i = 0; i < count_; ++i) {
    if (i < in_place && same_elements(tensor, seen_[i].tensor)) continue;
    check_named_apart(call_, name, tensor, seen_[i].name, seen_[i].tensor);
  }
  input(name, tensor);
}

}  // namespace ulpzero::detail
