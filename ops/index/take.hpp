// Selection by index along one axis, and sums through the same indices.
//
// `indices` is int32 or int64, of any rank. An index in [-n, n) is valid, and a negative one counts
// from the end. Any other throws from this call and leaves the output unchanged, so these calls
// wait for their index check, though not for the rest of their work. With an IndexPlan they wait
// for nothing.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/index/index_plan.hpp>

namespace ulpzero {

struct TakeOptions {
  int axis = 0;
};

/// out[a..., i..., b...] = table[a..., indices[i...], b...], keeping every bit. Any type.
ULPZERO_API void take(Executor exec, const ConstTensor& table, const ConstTensor& indices,
                      const Tensor& out, const TakeOptions& options = {});
ULPZERO_API void take(Executor exec, const ConstTensor& table, const IndexPlan& plan,
                      const Tensor& out, const TakeOptions& options = {});

/// out[a..., r, b...] = the sum tree over grad[a..., i..., b...] for each i with indices[i...] = r,
/// in C order of i; +0 where there is none. `out` has the table's shape and `grad` the shape of
/// take's output. Floating types only; the 16-bit ones are summed in float and rounded once.
ULPZERO_API void take_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& indices,
                               const Tensor& out, const TakeOptions& options = {});
ULPZERO_API void take_gradient(Executor exec, const ConstTensor& grad, const IndexPlan& plan,
                               const Tensor& out, const TakeOptions& options = {});

/// Adds the sums that `take_gradient` makes of `source` to the old values of `out`, in the compute
/// type, and rounds once. An element that no index names keeps its bits. Numbers; integers wrap in
/// their own type.
ULPZERO_API void index_add(Executor exec, const ConstTensor& source, const ConstTensor& indices,
                           const Tensor& out, const TakeOptions& options = {});
ULPZERO_API void index_add(Executor exec, const ConstTensor& source, const IndexPlan& plan,
                           const Tensor& out, const TakeOptions& options = {});

struct TakeAlongOptions {
  int axis = -1;
};

/// out[a..., i, b...] = x[a..., indices[a..., i, b...], b...], keeping every bit. Any type. x and
/// `indices` have one rank, and broadcast against each other along all but the axis.
ULPZERO_API void take_along_axis(Executor exec, const ConstTensor& x, const ConstTensor& indices,
                                 const Tensor& out, const TakeAlongOptions& options = {});

}  // namespace ulpzero
