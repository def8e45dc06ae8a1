#include <ulpzero/core/overlap.hpp>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>

#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {
namespace {

/// For each stride in bytes, longest first, how many times it may be taken.
using Moves = std::map<Index, Index, std::greater<>>;

/// Whether the moves from `move` on, which add up to `reach`, can add up to `distance` exactly.
bool can_cover(Moves::const_iterator move, Index reach, Index distance, int& effort) {
  const auto [stride, times] = *move;
  if (stride == 1) return distance <= times;
  reach -= stride * times;
  const Index fewest = divide_up(greater<Index>(distance - reach, 0), stride);
  for (Index taken = lesser(times, distance / stride); taken >= fewest; --taken) {
    --effort;
    if (effort < 0 || can_cover(std::next(move), reach, distance - taken * stride, effort)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Footprint> footprint(const ConstTensor& tensor) {
  __int128_t low = 0;
  __int128_t high = 0;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    const __int128_t reach = __int128_t{tensor.shape[axis] - 1} * tensor.strides[axis];
    if (reach > max_size || reach < -max_size) return std::nullopt;
    (reach < 0 ? low : high) += reach * size_of(tensor.dtype);
  }
  if (high - low > max_size) return std::nullopt;
  return Footprint{static_cast<Index>(low), static_cast<Index>(high)};
}

bool may_overlap_itself(const ConstTensor& tensor) {
  Loops loops;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    loops.push({tensor.shape[axis], {tensor.strides[axis]}});
  }
  loops.sort_by_stride(0);
  for (Index reach = 0; loops.size() > 0;) {
    const Loop loop = loops.pop();
    if (std::abs(loop.stride[0]) <= reach) return true;
    reach += std::abs(loop.stride[0]) * (loop.extent - 1);
  }
  return false;
}

bool may_overlap(const ConstTensor& a, const ConstTensor& b) {
  const auto in_a = footprint(a);
  const auto in_b = footprint(b);
  if (!in_a || !in_b) return true;

  // Going up from a's first byte and down from b's last, the two meet if the moves of both
  // together can cover the distance between those bytes.
  const auto address = [](const ConstTensor& tensor) {
    return static_cast<__int128_t>(reinterpret_cast<std::uintptr_t>(tensor.data));
  };
  const Index within_elements = size_of(a.dtype) + size_of(b.dtype) - 2;
  const Index reach = (in_a->high - in_a->low) + (in_b->high - in_b->low) + within_elements;
  const __int128_t distance =
      (address(b) + in_b->high + size_of(b.dtype) - 1) - (address(a) + in_a->low);
  if (distance < 0 || distance > reach) return false;

  Moves moves{{1, within_elements}};
  for (const ConstTensor* tensor : {&a, &b}) {
    for (int axis = 0; axis < tensor->rank(); ++axis) {
      if (tensor->shape[axis] == 1 || tensor->strides[axis] == 0) continue;
      moves[std::abs(tensor->strides[axis]) * size_of(tensor->dtype)] += tensor->shape[axis] - 1;
    }
  }
  int effort = 1 << 16;
  return can_cover(moves.begin(), reach, static_cast<Index>(distance), effort);
}

bool same_elements(const ConstTensor& a, const ConstTensor& b) {
  if (a.data != b.data || a.dtype != b.dtype || a.shape != b.shape) return false;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

}  // namespace ulpzero::detail
