// Folds within one tile, and moves the totals of its rows in and out of lanes.
#pragma once

#include <type_traits>

#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Whether the lanes of a row are left to be joined once, after all its tiles.
template <class Fold, class Shape>
inline constexpr bool joins_lanes_last =
    !Fold::ordered || (Shape::in_registers && Shape::slots == 1);

template <class Fold, class Shape, class V>
ULPZERO_KERNEL V join_slots(const V (&totals)[Shape::slots], int log_span) {
  if constexpr (joins_lanes_last<Fold, Shape>) {
    return tree<Fold, Shape::slots>(totals);
  } else {
    return fold_slots<Fold>(totals, log_span);
  }
}

/// Calls f(first, last, empty) for the slots [first, last) in turn. All three are constants in each
/// call. `empty` may be false of empty slots, and always is unless the work is `costly`.
template <class Shape, bool costly, class F>
ULPZERO_KERNEL void for_steps(const TileCover& cover, const F& f) {
  constexpr int skip = costly ? Shape::skip : Shape::slots;
  const int used = covered_slots<Shape>(0, cover.count, cover.log_span);
  ULPZERO_UNROLL
  for (int first = 0; first < Shape::slots; first += skip) {
    if (first == 0 || first < used) {
      f(first, first + skip, false);
    } else {
      f(first, first + skip, true);
    }
  }
}

/// The total of term(v) over the covered values of a tile that starts at `position` in its rows.
template <class Fold, class Shape, bool costly, class Term>
ULPZERO_KERNEL Lanes<typename Fold::Total> fold_tile(const TileCover& cover, Index position,
                                                     const Term& term) {
  using TermFold = std::conditional_t<Fold::positional, Largest<typename Fold::Term>, Fold>;
  using Terms = Lanes<typename Fold::Term>;
  constexpr int pack = Shape::pack;
  const Lanes<int> start = (lane_numbers() & ((1 << cover.log_span) - 1)) * pack;
  const Lanes<int> covered = covered_slots<Shape>(start, cover.count, cover.log_span);

  Terms slots[Shape::slots];
  Terms total = empty_term<Fold>();  // Unless the fold is ordered.
  Lanes<int> found(0);               // The value that gave a positional fold its total.
  for_steps<Shape, costly>(cover, [&](int first, int last, bool empty) {
    Terms terms[Shape::values];
    ULPZERO_UNROLL
    for (int k = first; k < last; ++k) {
      slots[k] = empty_term<Fold>();
      if (empty) continue;
      ULPZERO_UNROLL
      for (int i = 0; i < pack; ++i) terms[k * pack + i] = term(k * pack + i);
      slots[k] = tree<TermFold, pack>(terms + k * pack);
    }
    if (empty) return;
    // A row in registers seldom fills them, and a longer one leaves only its last slots short.
    if (Shape::in_registers || cover.count < (last * pack) << cover.log_span) {
      ULPZERO_UNROLL
      for (int k = first; k < last; ++k) {
        slots[k] = select(covered > k, slots[k], empty_term<Fold>());
      }
    }
    if constexpr (!Fold::ordered) {
      const Terms own = tree<TermFold, (costly ? Shape::skip : Shape::slots)>(slots + first);
      if constexpr (Fold::positional) {
        // A term past the end of the row may equal the best, but comes after the real one.
        Lanes<int> at(last * pack - 1);
        ULPZERO_UNROLL
        for (int v = last * pack - 2; v >= first * pack; --v) {
          at = select(terms[v] == own, Lanes<int>(v), at);
        }
        found = select(own > total, at, found);
      }
      total = first == 0 ? own : TermFold::join(total, own);
    }
  });

  if constexpr (Fold::positional) {
    const Lanes<int> slot = found >> log2_of<pack>;
    const Lanes<int> within = (slot << cover.log_span) * pack + start + (found & (pack - 1));
    return lift<Fold>(total, convert<Index>(within) + position);
  } else if constexpr (Fold::ordered) {
    return join_slots<Fold, Shape>(slots, cover.log_span);
  } else {
    return total;
  }
}

/// Lane `i` of row `r` gets `at(r, i)` if that lies inside the cover, and else an empty total.
template <class Fold, class At>
ULPZERO_KERNEL Lanes<typename Fold::Total> gather_totals(const TileCover& cover, const At& at) {
  Lanes<typename Fold::Total> totals = empty_total<Fold>();
  each_lane_in_turn([&](int lane) {
    const int row = lane >> cover.log_span;
    const int i = lane - (row << cover.log_span);
    if (row < cover.rows && i < cover.count) set_lane(totals, lane, at(row, i));
  });
  return totals;
}

/// Calls `put(r, total)` once for each of the first `rows` rows.
template <class V, class Put>
ULPZERO_KERNEL void scatter_totals(const V& totals, int log_span, int rows, const Put& put) {
  each_lane_in_turn([&](int lane) {
    const int row = lane >> log_span;
    if (lane == row << log_span && row < rows) put(row, lane_of(totals, lane));
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
