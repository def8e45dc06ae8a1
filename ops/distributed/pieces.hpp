// One rank's range of a row, cut into subtrees of the sum tree.
#pragma once

#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// Positions in the whole row.
struct Interval {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] ULPZERO_FN Index size() const { return end - begin; }
};

/// A range as aligned blocks whose lengths are powers of two. They grow up to 2^log_chunk, stay at
/// that, and shrink again, so there are fewer than 2 * log_chunk besides the chunks.
class Pieces {
 public:
  Pieces() = default;
  /// A chunk is no longer than the range, unless that is empty and `log_chunk` is 0.
  Pieces(const Interval& range, int log_chunk)
      : range_(range),
        chunks_{round_up(range.begin, Index{1} << log_chunk), range.end >> log_chunk << log_chunk},
        log_chunk_(log_chunk),
        growing_(count_bits(chunks_.begin - range.begin)),
        count_(before(range.end)) {}

  [[nodiscard]] ULPZERO_FN const Interval& range() const { return range_; }
  [[nodiscard]] ULPZERO_FN Index count() const { return count_; }

  [[nodiscard]] ULPZERO_FN Interval operator[](Index piece) const {
    if (piece < growing_) {
      const Index rest = without_lowest(chunks_.begin - range_.begin, piece);
      return {chunks_.begin - rest, chunks_.begin - (rest & (rest - 1))};
    }
    const Index start = chunks_.begin + ((piece - growing_) << log_chunk_);
    if (start < chunks_.end) return {start, start + (Index{1} << log_chunk_)};
    const Index end = without_lowest(range_.end, count_ - 1 - piece);
    return {end & (end - 1), end};
  }

  /// Numbers the subtrees that a scan needs, by their ends: first those that make up all before
  /// the range, and then for each piece the largest subtree that ends with it.
  [[nodiscard]] ULPZERO_FN Index subtree_ending_at(Index end) const {
    return (end <= range_.begin ? count_bits(end) : count_bits(range_.begin) + before(end)) - 1;
  }
  [[nodiscard]] Index subtrees() const { return subtree_ending_at(range_.end) + 1; }

 private:
  ULPZERO_FN static int count_bits(Index n) {
    return __builtin_popcountll(static_cast<std::uint64_t>(n));
  }
  ULPZERO_FN static Index without_lowest(Index n, Index bits) {
    for (; bits > 0; --bits) n &= n - 1;
    return n;
  }

  /// The pieces up to the end of one.
  [[nodiscard]] ULPZERO_FN Index before(Index end) const {
    if (end < chunks_.begin) return count_bits(end - range_.begin);
    const Index past = end - chunks_.begin;
    return growing_ + (past >> log_chunk_) + count_bits(past & ((Index{1} << log_chunk_) - 1));
  }

  Interval range_;
  Interval chunks_;
  int log_chunk_ = 0;
  int growing_ = 0;
  Index count_ = 0;
};

}  // namespace ulpzero::detail
