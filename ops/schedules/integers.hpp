// Arrays of 32- or 64-bit integers. Choosing the width at run time halves the number of kernels.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Narrow, class Wide>
struct EitherWidth {
  void* data = nullptr;
  bool wide = false;

  [[nodiscard]] Index bytes(Index count) const { return count * (wide ? 8 : 4); }

  ULPZERO_KERNEL Index operator[](Index i) const {
    return wide ? static_cast<Index>(static_cast<const Wide*>(data)[i])
                : Index{static_cast<const Narrow*>(data)[i]};
  }
  ULPZERO_KERNEL void set(Index i, Index value) const {
    if (wide) {
      static_cast<Wide*>(data)[i] = static_cast<Wide>(value);
    } else {
      static_cast<Narrow*>(data)[i] = static_cast<Narrow>(value);
    }
  }
};

/// The library's own, which are never negative.
using Integers = EitherWidth<std::uint32_t, std::uint64_t>;

/// A caller's.
using IndexArray = EitherWidth<std::int32_t, std::int64_t>;

inline IndexArray index_array(const ConstTensor& indices) {
  return {const_cast<void*>(indices.data), indices.dtype == DType::int64};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
