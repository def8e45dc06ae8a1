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
  explicit Walk(const Loops& loops, int first = 0) : rank_(add(loops, 0, first)) {}

  /// Two nests of the same tensors, the second for `outer_at`. They share one table, because the
  /// size of a kernel's arguments is a large part of the cost of a small call.
  Walk(const Loops& loops, const Loops& outer)
      : rank_(add(loops, 0, 0)), outer_end_(add(outer, rank_, 0)) {}

  /// The stride of the innermost loop.
  [[nodiscard]] ULPZERO_FN Index step(int operand) const { return stride_[0][operand]; }

  [[nodiscard]] ULPZERO_FN bool in_line() const { return rank_ == 1; }

  // A line is a run of the innermost loop, and a plane one of the two innermost. The last two of
  // these need a walk of several loops.

  [[nodiscard]] ULPZERO_FN Index line() const { return extent_[0].divisor(); }
  /// From one past the end of a line to the start of the next in its plane.
  [[nodiscard]] ULPZERO_FN Index jump(int operand) const {
    return stride_[1][operand] - line() * stride_[0][operand];
  }
  [[nodiscard]] ULPZERO_FN bool in_plane(Index first, Index count) const {
    const Divider::Result in_lines = extent_[0].divide(first);
    const Index lines_left = extent_[1].divisor() - extent_[1].divide(in_lines.quotient).remainder;
    return in_lines.remainder + count <= lines_left * line();
  }

  /// `at`, for a walk known to have a single loop.
  [[nodiscard]] ULPZERO_FN Spot<N> at_in_line(Index iteration) const {
    return in_loop(0, iteration);
  }

  [[nodiscard]] ULPZERO_FN Spot<N> at(Index iteration) const { return find(0, rank_, iteration); }
  [[nodiscard]] ULPZERO_FN Spot<N> outer_at(Index iteration) const {
    return find(rank_, outer_end_, iteration);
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
  /// Enters loops from place `i` on, innermost first, and returns the place after them.
  int add(const Loops& loops, int i, int first_operand) {
    ULPZERO_KEEP_LOOP
    for (int loop = loops.size() - 1; loop >= 0; --loop, ++i) {
      extent_[i] = Divider(loops[loop].extent);
      for (int n = 0; n < N; ++n) stride_[i][n] = loops[loop].stride[first_operand + n];
    }
    return loops.size() == 0 ? i + 1 : i;
  }

  [[nodiscard]] ULPZERO_FN Spot<N> in_loop(int i, Index iteration) const {
    Spot<N> spot;
    for (int n = 0; n < N; ++n) spot.offset[n] = iteration * stride_[i][n];
    spot.run = extent_[i].divisor() - iteration;
    return spot;
  }

  [[nodiscard]] ULPZERO_FN Spot<N> find(int begin, int end, Index iteration) const {
    if (begin + 1 == end) return in_loop(begin, iteration);
    Divider::Result split = extent_[begin].divide(iteration);
    Spot<N> spot = in_loop(begin, split.remainder);
    ULPZERO_KEEP_LOOP
    for (int i = begin + 1; i < end; ++i) {
      split = i + 1 < end ? extent_[i].divide(split.quotient) : Divider::Result{0, split.quotient};
      for (int n = 0; n < N; ++n) spot.offset[n] += split.remainder * stride_[i][n];
    }
    return spot;
  }

  // An empty nest takes a place too.
  Divider extent_[max_rank + 1];
  Index stride_[max_rank + 1][N] = {};
  int rank_ = 1;
  int outer_end_ = 1;
};

}  // namespace ulpzero::detail
