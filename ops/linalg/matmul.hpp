// Matrix products, for floating types.
//
// "dot" is the sum of n products a[k] * b[k] in the compute type, double for float64 and float
// otherwise. Each chunk of 1024 values of k is a chain, total = fma(a[k], b[k], total) from +0, and
// the chunks' totals are joined by the sum tree of docs/numerics.md. With n = 0 it is +0.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct MatmulOptions {
  std::optional<ConstTensor> bias = {};  ///< It broadcasts to the shape of `out`.
};

/// out[..., i, j] = dot(a[..., i, k] * b[..., k, j]) + bias[..., i, j], with all in one type.
/// As in NumPy, the leading axes broadcast, and a vector is a row as `a` and a column as `b`, for
/// which `out` has no axis. To transpose an input, pass `permute_dims` of it.
ULPZERO_API void matmul(Executor exec, const ConstTensor& a, const ConstTensor& b,
                        const Tensor& out, const MatmulOptions& options = {});

}  // namespace ulpzero
