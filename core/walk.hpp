#pragma once

#include <ulpzero/core/integer.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

/// Where an iteration falls in each of N operands.
template <int N>
struct Spot {
  Index offset[N];
  Index run;  ///< The iterations left in the innermost loop, this one included.
};

/// Loops in the form that a kernel needs: from the number of an iteration to its offsets.
template <int N>
class Walk {
 public:
  Walk() = default;

  /// Over the operands `first` to `first + N - 1` of loops that have at least one iteration.
  explicit Walk(const Loops& loops, int first = 0) : rank_(greater(loops.size(), 1)) {
    for (int i = 0; i < loops.size(); ++i) {
      const Loop& loop = loops[loops.size() - 1 - i];
      extent_[i] = Divider(loop.extent);
      for (int n = 0; n < N; ++n) stride_[i][n] = loop.stride[first + n];
    }
  }

  /// The stride of the innermost loop.
  [[nodiscard]] ULPZERO_FN Index step(int operand) const { return stride_[0][operand]; }

  [[nodiscard]] ULPZERO_FN bool in_line() const { return rank_ == 1; }

  /// `at`, for a walk known to have a single loop.
  [[nodiscard]] ULPZERO_FN Spot<N> at_in_line(Index iteration) const {
    Spot<N> spot;
    for (int n = 0; n < N; ++n) spot.offset[n] = iteration * stride_[0][n];
    spot.run = extent_[0].divisor() - iteration;
    return spot;
  }

  [[nodiscard]] ULPZERO_FN Spot<N> at(Index iteration) const {
    if (rank_ == 1) return at_in_line(iteration);
    Divider::Result split = extent_[0].divide(iteration);
    Spot<N> spot = at_in_line(split.remainder);
    ULPZERO_KEEP_LOOP
    for (int i = 1; i < rank_; ++i) {
      split = i + 1 < rank_ ? extent_[i].divide(split.quotient) : Divider::Result{0, split.quotient};
      for (int n = 0; n < N; ++n) spot.offset[n] += split.remainder * stride_[i][n];
    }
    return spot;
  }

  /// Moves `spot` on by `count` iterations, to `iteration`. Within a line that needs no division.
  ULPZERO_FN void advance(Spot<N>& spot, Index count, Index iteration) const {
    if (spot.run > count) [[likely]] {
      spot.run -= count;
      for (int n = 0; n < N; ++n) spot.offset[n] += count * stride_[0][n];
    } else {
      spot = at(iteration);
    }
  }

 private:
  int rank_ = 1;
  Divider extent_[max_rank];  // Innermost first.
  Index stride_[max_rank][N] = {};
};

}  // namespace ulpzero::detail
