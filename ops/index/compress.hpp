// Selection by a mask, in order.
//
// How much is selected depends on the data. These calls return that count, and wait for it, though
// not for the rest of their work. The extent of `out` along the selected axis is its capacity.
// Places past the count are left alone. If the capacity is too small, the call throws an error that
// gives the count, and `out` is unchanged.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct CompressOptions {
  std::optional<int> axis = {};
};

/// Keeps the elements of x where the bool `mask` is true, with every bit. Any type.
///
/// With no axis this is x[mask]: the mask has x's shape, `out` has one axis, and elements come in C
/// order. With one, out[a..., k, b...] = x[a..., i, b...] where mask[i] is the k-th true one. As in
/// NumPy, the mask may be shorter than the axis.
ULPZERO_API std::int64_t compress(Executor exec, const ConstTensor& mask, const ConstTensor& x,
                                  const Tensor& out, const CompressOptions& options = {});

/// Row k of `out` gets the index of the k-th element of x, in C order, that is not zero. -0 is zero
/// and NaN is not. Any type. `out` is int64, of shape (capacity, rank of x).
ULPZERO_API std::int64_t nonzero(Executor exec, const ConstTensor& x, const Tensor& out);

}  // namespace ulpzero
