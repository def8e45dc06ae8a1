// How the direct form of a contraction finds its elements. A thread searches once for an item, and
// reaches all else by small moves from there.
#pragma once

#include <ulpzero/backends/thin_products.hpp>
#include <ulpzero/ops/schedules/contraction_places.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using Move = Offsets<int>;

/// Shares the columns out in items: slices of the innermost loop, evenly spaced, so that one search
/// finds them all. The columns are seen as planes of lines, and an item has a slice in each of some
/// neighbouring lines. A long loop is a plane by itself, folded into lines of a group's width.
/// The slices of an item share their values of a.
class Items {
 public:
  struct Item {
    Index column;
    int across;  ///< The columns from there to the end of the line,
    int left;    ///< and of the plane, as far as that matters.
  };

  static constexpr Index longest_line = 4096;

  Items() = default;
  Items(const Loops& n, int slices) : slices_(slices) {
    const Index inner = n.innermost().extent;
    const Index folded = lesser<Index>(lane_count, round_up(divide_up(inner, slices), slice_width));
    const Index lines = n.size() > 1 ? n[n.size() - 2].extent : 1;
    const auto cost = [&](Index line, Index plane) {
      return n.iterations() / plane * divide_up(line, slice_width) *
             divide_up(plane, line * slices);
    };
    // A fold narrower than a group would scatter the group's accesses.
    const Index margin = folded < lane_count ? 2 : 0;
    const bool fold = n.innermost().stride[Contraction::of_a] == 0 &&
                      (inner > longest_line ||
                       cost(folded, inner) * (8 + margin) <= cost(inner, inner * lines) * 8);
    line_ = static_cast<int>(fold ? folded : inner);
    plane_ = fold ? inner : inner * lines;
    across_ = Divider(divide_up(line_, slice_width));
    down_ = Divider(divide_up(plane_, Index{line_} * slices));
    count_ = cost(line_, plane_);
  }

  [[nodiscard]] ULPZERO_FN Index count() const { return count_; }
  [[nodiscard]] ULPZERO_FN int line() const { return line_; }

  [[nodiscard]] ULPZERO_FN Item at(Index item) const {
    const Divider::Result across = across_.divide(item);
    const Divider::Result down = down_.divide(across.quotient);
    const int first = static_cast<int>(across.remainder) * slice_width;
    const int span = line_ * slices_;
    const Index in_plane = down.remainder * span + first;
    return {down.quotient * plane_ + in_plane, line_ - first,
            static_cast<int>(lesser<Index>(plane_ - in_plane, span))};
  }

 private:
  int slices_;
  int line_;
  Index plane_;
  Divider across_;
  Divider down_;
  Index count_;
};

/// An axis of an image whose columns move its coordinate by whole steps. The batch and the term
/// then decide alone whether a coordinate names a position.
struct TapAxis {
  static constexpr int far = 1 << 30;  ///< Outside the image, whatever a column adds.

  Divider step;
  int first = 0;
  int lift = 0;  ///< Steps that are added to `first`, so that no coordinate is negative.
  int stride = 0;
  int extent = 0;

  /// Turns a coordinate into a position, and returns the offset of that.
  ULPZERO_FN int locate(int& coordinate) const {
    if (step.divisor() == 1) return (coordinate += first) * stride;
    const Divider::Result split = step.divide(Index{coordinate} + first);
    const int position = static_cast<int>(split.quotient) - lift;
    coordinate = split.remainder == 0 ? position : far;
    return position * stride;
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
