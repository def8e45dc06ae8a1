#include <ulpzero/tests/conformance/buffer.hpp>

#include <algorithm>

#include <ulpzero/backends/memory.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t guard_bytes = 1024;

/// How far the elements reach below (`direction` -1) or above (+1) the one at position 0.
std::int64_t reach(const Tensor& tensor, int direction) {
  std::int64_t places = 0;
  for (int axis = 0; axis < tensor.rank() && tensor.size() != 0; ++axis) {
    places +=
        (tensor.shape[axis] - 1) * std::max<std::int64_t>(direction * tensor.strides[axis], 0);
  }
  return places;
}

std::int64_t origin(const Operand& operand) {
  return guard_bytes / size_of(operand.dtype) + operand.layout.offset +
         reach(operand.descriptor(), -1);
}

void* advance(void* data, std::int64_t places, DType type) {
  return static_cast<char*>(data) + places * size_of(type);
}

}  // namespace

std::int64_t Buffer::footprint(const Operand& operand) {
  const std::int64_t places = origin(operand) + 1 + reach(operand.descriptor(), +1);
  return (places * size_of(operand.dtype) + 7) / 8 * 8 + guard_bytes;
}

Buffer::Buffer(Executor exec, const Operand& operand)
    : exec_(exec),
      operand_(operand),
      memory_(allocate(exec, footprint(operand))),
      bytes_(footprint(operand)),
      origin_(origin(operand)),
      tensor_(operand.descriptor()) {
  tensor_.data = advance(memory_.get(), origin_, operand.dtype);
  const DType word = is_floating(operand.dtype) ? DType::float64 : DType::int64;
  fill(exec, {memory_.get(), word, {bytes_ / 8}}, poison());
  if (operand.values.kind != Values::Kind::poison) fill(exec, distinct(tensor_), operand.values);
  if (!operand.edit) return;
  const Buffer edited = host_copy();
  operand.edit(edited.tensor());
  copy_bytes(exec, memory_.get(), edited.memory_.get(), bytes_);
  fence(exec);
}

Bits Buffer::at(std::int64_t position) const {
  std::int64_t offset = 0;
  for (int axis = tensor_.rank() - 1; axis >= 0; --axis) {
    offset += position % tensor_.shape[axis] * tensor_.strides[axis];
    position /= tensor_.shape[axis];
  }
  Bits bits = 0;
  copy_bytes(exec_, &bits, advance(tensor_.data, offset, tensor_.dtype), size_of(tensor_.dtype));
  fence(exec_);
  return bits;
}

Buffer Buffer::host_copy() const {
  Buffer copy(Executor::host(), {operand_.dtype, operand_.shape, operand_.layout});
  copy_bytes(exec_, copy.memory_.get(), memory_.get(), bytes_);
  fence(exec_);
  return copy;
}

Position Buffer::erase_and_find_stray_write() const {
  fill(exec_, tensor_, poison());
  const Tensor everything(memory_.get(), tensor_.dtype, {bytes_ / size_of(tensor_.dtype)});
  const Position place = first_difference(exec_, everything, poison());
  return place ? Position(*place - origin_) : place;
}

}  // namespace ulpzero::conformance
