#include <ulpzero/core/loops.hpp>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

namespace ulpzero::detail {
namespace {

bool continues(const Loop& outer, const Loop& inner) {
  for (int operand = 0; operand < max_operands; ++operand) {
    if (outer.stride[operand] != inner.stride[operand] * inner.extent) return false;
  }
  return true;
}

}  // namespace

void Loops::merge() {
  int kept = 0;
  for (Loop loop : *this) {
    if (kept > 0 && continues((*this)[kept - 1], loop)) loop.extent *= (*this)[--kept].extent;
    (*this)[kept++] = loop;
  }
  size_ = kept;
}

void Loops::sort_by_stride(int operand) {
  const auto reach = [operand](const Loop& loop) {
    const Index stride = loop.stride[operand];
    return stride == 0 ? std::numeric_limits<Index>::max() : std::abs(stride);
  };
  // By insertion: std::stable_sort would allocate.
  for (int i = 1; i < size_; ++i) {
    for (int j = i; j > 0 && reach((*this)[j - 1]) < reach((*this)[j]); --j) {
      std::swap((*this)[j - 1], (*this)[j]);
    }
  }
}

void Loops::number(int operand) {
  Index stride = 1;
  for (int i = size_ - 1; i >= 0; --i) {
    (*this)[i].stride[operand] = stride;
    stride *= (*this)[i].extent;
  }
}

bool Loops::contiguous(int operand, Index alignment) const {
  const auto even = [&](const Loop& loop) { return (loop.stride[operand] & (alignment - 1)) == 0; };
  return innermost().stride[operand] == 1 && std::all_of(begin(), end() - 1, even);
}

bool Loops::aligned(int operand, Index alignment) const {
  const auto even = [&](const Loop& loop) { return (loop.stride[operand] & (alignment - 1)) == 0; };
  return std::all_of(begin(), end(), even);
}

}  // namespace ulpzero::detail
