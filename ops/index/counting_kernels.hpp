#pragma once

#include <cstddef>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

struct EvenBins {
  double low;
  double high;
  double step;
  double per_step;  ///< 1 / step.
};

/// How the elements of a tensor that is not empty find their bins.
struct Binning {
  enum class Rule { index, even, edges };

  ConstTensor x;
  Index bins;
  Rule rule;
  EvenBins even = {};
  const double* edges = nullptr;  ///< As `copy_edges` leaves them.
  /// Raised at an index that has no bin. Whoever raised it, no output is written.
  Alarm alarm = {};
};

/// The kernel that may raise the alarm is followed by `mark_alarm`.
template <Side>
struct CountingKernels {
  /// Makes them dense doubles, and raises the alarm at each that is not at most the next.
  static void copy_edges(Call& call, const ConstTensor& edges, double* dense, Alarm alarm);

  static Index scratch_bytes(const Call& call, const Binning& binning);
  static void count(Call& call, const Binning& binning, const Tensor& out, std::byte* scratch);

  /// Writes each element's bin, or the number of bins if it has none, in C order. `list` is dense,
  /// and int32 or int64.
  static void list_bins(Call& call, const Binning& binning, const Tensor& list);
};

}  // namespace ulpzero::detail
