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

Index Loops::iterations() const {
  Index count = 1;
  for (const Loop& loop : *this) count *= loop.extent;
  return count;
}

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
  Loops outer = *this;
  return outer.pop().stride[operand] == 1 && outer.aligned(operand, alignment);
}

bool Loops::aligned(int operand, Index alignment) const {
  return std::all_of(begin(), end(),
                     [&](const Loop& loop) { return loop.stride[operand] % alignment == 0; });
}

}  // namespace ulpzero::detail
