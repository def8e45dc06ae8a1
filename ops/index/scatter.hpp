// Writing through indices, an element at a time: the inverse of `take_along_axis`.
//
// The shapes are PyTorch's. `source`, `indices` and `out` have one rank. No extent of `indices`
// exceeds that of `source` or, apart from the axis, that of `out`. With axis 1, position (a, i, b)
// of `indices` sends source[a, i, b] to out[a, indices[a, i, b], b].
//
// `out` is updated in place, and an element that no index names keeps its bits. Indices are checked
// as in take.hpp. Those that `broadcast_to` repeats across columns are checked and sorted once.
#pragma once

#include <cstdint>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct ScatterOptions {
  int axis = 0;
};

/// Each destination gets the bits of the last position that names it. Any type.
ULPZERO_API void scatter(Executor exec, const ConstTensor& source, const ConstTensor& indices,
                         const Tensor& out, const ScatterOptions& options = {});

enum class ScatterReduction : std::uint8_t { sum, mean, min, max };

struct ScatterReduceOptions {
  int axis = 0;
  ScatterReduction reduce = ScatterReduction::sum;
  bool include_self = true;  ///< Whether a destination's old value takes part.
};

/// With t the sum tree over a destination's n contributions, in order of position, it becomes
///
///            include_self          otherwise
///   sum      old + t               t             Numbers. Integers wrap in their own type.
///   mean     (old + t) / (n + 1)   t / n         Floating types.
///   min, max of old and them       of them       Any type. A NaN wins, and -0 is below +0.
///
/// in the compute type, rounded once to the type of `out`.
ULPZERO_API void scatter_reduce(Executor exec, const ConstTensor& source,
                                const ConstTensor& indices, const Tensor& out,
                                const ScatterReduceOptions& options = {});

}  // namespace ulpzero
