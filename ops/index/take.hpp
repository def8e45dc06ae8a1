// Selection by index along one axis, and its gradient.
//
// `indices` is int32 or int64, of any rank. An index in [-n, n) is valid, and a negative one counts
// from the end. Any other throws from this call and leaves the output unchanged, so these calls
// wait for their index check, though not for the rest of their work.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct TakeOptions {
  int axis = 0;
};

/// out[a..., i..., b...] = table[a..., indices[i...], b...], keeping every bit. Any type.
ULPZERO_API void take(Executor exec, const ConstTensor& table, const ConstTensor& indices,
                      const Tensor& out, const TakeOptions& options = {});

/// out[a..., r, b...] = the sum tree over grad[a..., i..., b...] for each i with indices[i...] = r,
/// in C order of i; +0 where there is none. `out` has the table's shape and `grad` the shape of
/// take's output. Floating types only; the 16-bit ones are summed in float and rounded once.
ULPZERO_API void take_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& indices,
                               const Tensor& out, const TakeOptions& options = {});

}  // namespace ulpzero
