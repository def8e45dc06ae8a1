#include <ulpzero/ops/reduce/arguments.hpp>

#include <bit>
#include <cstdint>

#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/checks.hpp>

namespace ulpzero::detail {
namespace {

/// `tensor` with axes of extent 1 put in front.
ConstTensor with_rank(const ConstTensor& tensor, int rank) {
  ConstTensor result(tensor.data, tensor.dtype, {}, {});
  for (int axis = tensor.rank() - rank; axis < tensor.rank(); ++axis) {
    result.shape.push_back(axis < 0 ? 1 : tensor.shape[axis]);
    result.strides.push_back(axis < 0 ? 0 : tensor.strides[axis]);
  }
  return result;
}

// Options are examined as bits: a comparison would follow the caller's flush-to-zero mode.
constexpr Format option_format = format_of(DType::float64);

std::uint64_t magnitude_of(double option) {
  return std::bit_cast<std::uint64_t>(option) & ~option_format.sign;
}

}  // namespace

Dims shape_after(const Dims& shape, unsigned reduced, bool keepdims) {
  Dims result;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const bool kept = ((reduced >> axis) & 1U) == 0;
    if (kept || keepdims) result.push_back(kept ? shape[axis] : 1);
  }
  return result;
}

std::pair<ConstTensor, ConstTensor> check_pair(const Call& call, const ConstTensor& a,
                                               const ConstTensor& b, const Axes& axes) {
  check_input(call, "b", b);
  check_type(call, "b", b, a.dtype);
  const int rank = greater(a.rank(), b.rank());
  ConstTensor left = with_rank(a, rank);
  ConstTensor right = with_rank(b, rank);
  const unsigned reduced = check_axes(call, axes, "a and b", left.shape);
  for (int axis = 0; axis < rank; ++axis) {
    if (left.shape[axis] == right.shape[axis]) continue;
    const bool is_reduced = ((reduced >> axis) & 1U) != 0;
    ConstTensor& single = left.shape[axis] == 1 ? left : right;
    if (is_reduced || single.shape[axis] != 1) {
      call.fail(
          ErrorKind::value, "a has shape ", a.shape, " and b has shape ", b.shape,
          is_reduced ? ", which differ on reduced axis " : ", which do not broadcast on axis ",
          axis);
    }
    single.shape[axis] = left.shape[axis] * right.shape[axis];
    single.strides[axis] = 0;
  }
  check_tensor(call, "a, broadcast,", left);
  return {left, right};
}

void check_correction(const Call& call, double correction) {
  if (magnitude_of(correction) >= option_format.infinity) {
    call.fail(ErrorKind::value, "correction is ", correction, " but must be finite");
  }
}

NormOrder check_order(const Call& call, double ord) {
  const auto bits = std::bit_cast<std::uint64_t>(ord);
  const std::uint64_t magnitude = magnitude_of(ord);
  if (magnitude > option_format.infinity) call.fail(ErrorKind::value, "ord is NaN");
  NormOrder order;
  order.negative = magnitude != 0 && magnitude != bits;
  if (magnitude == option_format.infinity) {
    order.extreme = order.negative ? Extreme::min_magnitude : Extreme::max_magnitude;
  }
  if (magnitude == 0) order.plain = 0;
  if (bits == std::bit_cast<std::uint64_t>(1.0)) order.plain = 1;
  if (bits == std::bit_cast<std::uint64_t>(2.0)) order.plain = 2;
  return order;
}

}  // namespace ulpzero::detail
