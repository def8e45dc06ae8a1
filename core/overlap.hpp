// Which bytes a tensor covers. These take tensors that are not empty.
#pragma once

#include <optional>

#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// No tensor has more elements, or spans more bytes. Sums of a few such numbers cannot overflow.
inline constexpr Index max_size = Index{1} << 60;

/// Byte offsets from `data` to the lowest and to the highest element.
struct Footprint {
  Index low;
  Index high;
};

/// Absent if the tensor spans more than `max_size` bytes.
std::optional<Footprint> footprint(const ConstTensor& tensor);

/// False only if every element has an address of its own. That is recognized in all that slicing,
/// flipping and transposing can make of a dense tensor.
bool may_overlap_itself(const ConstTensor& tensor);

/// False only if no byte is in both. Interleaved tensors, such as two columns of a matrix, are told
/// apart by a search that gives up, and answers true, after a bounded effort.
bool may_overlap(const ConstTensor& a, const ConstTensor& b);

/// Whether equal indices mean equal addresses.
bool same_elements(const ConstTensor& a, const ConstTensor& b);

}  // namespace ulpzero::detail
