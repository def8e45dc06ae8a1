// Sorting along one axis, for every type.
//
// Every sort is stable, descending too: equal keys keep the order that they had. -0 equals +0, and
// all NaNs are equal and rank above +inf, so they come last, or first if descending. Keys and
// values keep every bit. All tensors of a call have one shape.
//
// Scratch is at most one copy of the keys and values plus 10%, where indices count as values.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct SortOptions {
  int axis = -1;
  bool descending = false;
  /// Also gives what `argsort` would.
  std::optional<Tensor> indices = {};
};

struct OrderOptions {
  int axis = -1;
  bool descending = false;
};

/// `out` has the type of x, and may be exactly x.
ULPZERO_API void sort(Executor exec, const ConstTensor& x, const Tensor& out,
                      const SortOptions& options = {});

/// out[..., i, ...] is the index along the axis of the element that `sort` puts at i. It is int64.
ULPZERO_API void argsort(Executor exec, const ConstTensor& x, const Tensor& out,
                         const OrderOptions& options = {});

/// Sorts the keys, and moves each value, of any type, with its key. `sorted_keys` may be exactly
/// `keys`, and `sorted_values` exactly `values`.
ULPZERO_API void sort_by_key(Executor exec, const ConstTensor& keys, const ConstTensor& values,
                             const Tensor& sorted_keys, const Tensor& sorted_values,
                             const OrderOptions& options = {});

}  // namespace ulpzero
