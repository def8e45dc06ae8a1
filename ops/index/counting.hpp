// Counts of the elements of x in bins. x has any shape, and `out` one axis, with a place for each
// bin.
//
// Without weights, `out` is int64. Weights have x's shape and a floating type, which is then that
// of `out`: a bin gets the sum tree over the weights of its elements, in C order, and +0 if it has
// none. The 16-bit types are summed in float and rounded once.
#pragma once

#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct BincountOptions {
  std::optional<ConstTensor> weights = {};
};

/// Give either `low` and `high`, or `edges`.
struct HistogramOptions {
  std::optional<double> low = {};
  std::optional<double> high = {};
  std::optional<ConstTensor> edges = {};  ///< Of any type, and one more than there are bins.
  std::optional<ConstTensor> weights = {};
};

/// Bin k holds the elements that equal k. x is of an integer type or bool. An element that is
/// negative or has no bin throws and leaves `out` unchanged, so the call waits for that check.
ULPZERO_API void bincount(Executor exec, const ConstTensor& x, const Tensor& out,
                          const BincountOptions& options = {});

/// Bin k of n holds the elements with e[k] <= x < e[k + 1], and the last bin also those equal to
/// e[n]. Other elements, and NaNs, are ignored. x has any type. Elements and edges are compared as
/// doubles, which rounds only an int64 beyond 2^53.
///
/// For a range, in double, step = (high - low) / n, e[k] = k * step + low with both roundings, and
/// e[n] = high: the edges of np.linspace. If low equals high they first move 0.5 apart each way.
/// The step must be finite, normal, and at least 2^-48 of both |low| and |high|.
///
/// Edges that decrease or are NaN throw and leave `out` unchanged, so the call waits for that
/// check.
ULPZERO_API void histogram(Executor exec, const ConstTensor& x, const Tensor& out,
                           const HistogramOptions& options);

}  // namespace ulpzero
