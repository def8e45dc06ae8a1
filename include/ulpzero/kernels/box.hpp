#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <ulpzero/core/integer.hpp>

namespace ulpzero {

/// An end of an axis, from any type of integer.
struct Bound {
  template <std::integral Int>
  constexpr Bound(Int number)  // NOLINT(google-explicit-constructor): so that types can mix.
      : value(static_cast<std::int64_t>(number)) {}
  std::int64_t value;
};

/// The indices from `begin` up to `end` along each axis: `Box({nx, ny})` from 0, or
/// `Box({1, 1}, {nx - 1, ny - 1})`. Its positions are numbered in C order, the last index fastest.
template <std::size_t rank>
struct Box {
  std::int64_t begin[rank] = {};
  std::int64_t end[rank] = {};

  explicit constexpr Box(const Bound (&ends)[rank]) {
    for (std::size_t axis = 0; axis < rank; ++axis) end[axis] = ends[axis].value;
  }
  constexpr Box(const Bound (&begins)[rank], const Bound (&ends)[rank]) : Box(ends) {
    for (std::size_t axis = 0; axis < rank; ++axis) begin[axis] = begins[axis].value;
  }
};

}  // namespace ulpzero

namespace ulpzero::inline ULPZERO_PRIVATE::user {

using detail::Index;

template <class T>
inline constexpr std::size_t rank_of = std::integral<T> ? 1 : 0;
template <std::size_t rank>
inline constexpr std::size_t rank_of<Box<rank>> = rank;

/// A Box, or a count n for the indices from 0 up to n.
template <class T>
concept IndexSpace = (rank_of<T> > 0);

template <std::size_t rank>
Box<rank> as_box(const Box<rank>& box) {
  return box;
}
inline Box<1> as_box(Bound count) { return Box<1>({count}); }

/// From the positions of a box to its indices.
template <std::size_t rank>
class Positions {
 public:
  explicit Positions(const Box<rank>& box) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      begin_[axis] = box.begin[axis];
      extent_[axis] = detail::Divider(detail::greater<Index>(box.end[axis] - box.begin[axis], 1));
    }
  }

  template <class F>
  ULPZERO_FN auto at(Index position, const F& f) const {
    Index steps[rank];
    split(position, steps);
    return call(f, steps, steps[last], std::make_index_sequence<last>());
  }

  /// Calls f(i, indices...) for the positions first + i, in order and with no division but the
  /// first. Each line is a plain loop, which a compiler can vectorize.
  template <class F>
  ULPZERO_FN void in_order(Index first, Index count, const F& f) const {
    Index steps[rank];
    split(first, steps);
    for (Index done = 0; done < count;) {
      const Index run = detail::lesser(count - done, extent_[last].divisor() - steps[last]);
      for (Index i = 0; i < run; ++i) {
        call(f, steps, steps[last] + i, std::make_index_sequence<last>(), done + i);
      }
      done += run;
      for (std::size_t axis = last; axis > 0; --axis) {
        steps[axis] = 0;
        if (++steps[axis - 1] < extent_[axis - 1].divisor()) break;
      }
    }
  }

 private:
  static constexpr std::size_t last = rank - 1;

  ULPZERO_FN void split(Index position, Index (&steps)[rank]) const {
    for (std::size_t axis = last; axis > 0; --axis) {
      const detail::Divider::Result result = extent_[axis].divide(position);
      steps[axis] = result.remainder;
      position = result.quotient;
    }
    steps[0] = position;
  }

  template <class F, std::size_t... outer, class... Leading>
  ULPZERO_FN auto call(const F& f, [[maybe_unused]] const Index (&steps)[rank], Index inner,
                       std::index_sequence<outer...> /*axes*/, Leading... leading) const {
    return f(leading..., begin_[outer] + steps[outer]..., begin_[last] + inner);
  }

  Index begin_[rank];
  detail::Divider extent_[rank];
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
