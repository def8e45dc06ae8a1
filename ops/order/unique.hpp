#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// The tensors are int64. `counts` and `indices` have the shape of `values`, and `inverse` that of
/// x.
struct UniqueOptions {
  std::optional<Tensor> counts = {};   ///< How often each value occurs.
  std::optional<Tensor> inverse = {};  ///< The place in `values` of each element.
  std::optional<Tensor> indices = {};  ///< The position, in C order, of each first occurrence.
  bool equal_nan = true;  ///< If not, each NaN is a value of its own, in order of position.
};

/// The distinct elements of x, ascending, with NaN last. -0 equals +0, and a value has the bits of
/// its first occurrence in C order. Any type.
///
/// Returns their number, and waits for it, though not for the rest of the work. `values` has one
/// axis, whose extent is its capacity. Places past the count are left alone. If the capacity is too
/// small, the call throws an error that gives the count, and no output is changed.
ULPZERO_API std::int64_t unique(Executor exec, const ConstTensor& x, const Tensor& values,
                                const UniqueOptions& options = {});

}  // namespace ulpzero
