// What a range of a row comes to, and the host's arithmetic on that.
//
// A summary has the totals of the largest aligned subtrees in its range: at most two of each
// length, one a left child and one a right. Those of neighbouring ranges join into that of both,
// with the same bits in any grouping. An exact sum's summary is its accumulator.
#pragma once

#include <cstddef>

#include <ulpzero/ops/distributed/formula.hpp>
#include <ulpzero/ops/distributed/pieces.hpp>

namespace ulpzero::detail {

/// The summaries of `rows` rows, one after another. Other arrays are laid out as the kernels' are.
/// No member depends on the caller's floating-point mode.
class Summaries {
 public:
  Summaries() = default;
  Summaries(const Formula& formula, Index rows);

  [[nodiscard]] const Formula& formula() const { return formula_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] int passes() const { return passes_; }
  /// Of one total for each row.
  [[nodiscard]] Index totals_bytes() const { return rows_ * total_bytes_; }
  [[nodiscard]] Index row_bytes() const { return Index{slots_} * total_bytes_; }
  [[nodiscard]] Index bytes() const { return rows_ * row_bytes(); }

  /// From the totals of the pieces.
  void collect(const Pieces& pieces, const std::byte* totals, std::byte* summaries) const;

  /// `later` becomes the summaries of both ranges.
  void join(const Interval& first, const std::byte* earlier, const Interval& second,
            std::byte* later) const;

  /// From the summaries of whole rows. Sets this pass's part of `stats` and, after the last pass,
  /// `results`, which are dense elements of the output's type.
  void settle(int pass, const std::byte* summaries, std::byte* stats, std::byte* results) const;

  /// What PieceKernels::scan takes. It uses up the summaries of all that lies `before` the pieces.
  void find_subtrees(const Pieces& pieces, const std::byte* totals, std::byte* before,
                     std::byte* subtrees) const;

 private:
  Formula formula_;
  Index rows_ = 0;
  int total_bytes_ = 0;
  int slots_ = 1;
  int passes_ = 1;
};

}  // namespace ulpzero::detail
