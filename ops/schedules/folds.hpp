// The ways to fold many terms into one total, and the pieces of the sum tree.
//
// A fold has a `Term` and a `Total`, an identity for each, and a commutative `join` over scalars or
// lanes. An `ordered` fold rounds, so it must be joined along the tree. The total of a `positional`
// fold says where in the row its term came from.
#pragma once

#include <limits>
#include <type_traits>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T, bool rounds>
struct PlainFold {
  using Term = T;
  using Total = T;
  static constexpr bool ordered = rounds;
  static constexpr bool positional = false;
};

template <class T>
struct Add : PlainFold<T, std::is_floating_point_v<T>> {
  static constexpr T identity = -T{0};  // +0 would turn a sum of -0 into +0.
  template <class V>
  ULPZERO_KERNEL static V join(const V& a, const V& b) {
    return a + b;
  }
};

template <class T>
struct Multiply : PlainFold<T, std::is_floating_point_v<T>> {
  static constexpr T identity = 1;
  template <class V>
  ULPZERO_KERNEL static V join(const V& a, const V& b) {
    return a * b;
  }
};

/// For floating terms, the result may or may not be a NaN among them, and a zero has either sign.
/// Use it only where neither can reach the output.
template <class T>
struct Largest : PlainFold<T, false> {
  static constexpr T identity = std::is_floating_point_v<T> ? -std::numeric_limits<T>::infinity()
                                                            : std::numeric_limits<T>::min();
  template <class V>
  ULPZERO_KERNEL static V join(const V& a, const V& b) {
    return larger(a, b);
  }
};

/// The largest integer key and its first position.
template <class Key>
struct FirstLargest {
  using Term = Key;
  using Total = Pair<Key, Index>;
  static constexpr bool ordered = false;
  static constexpr bool positional = true;
  static constexpr Key identity = std::numeric_limits<Key>::min();

  ULPZERO_KERNEL static Lanes<Total> join(const Lanes<Total>& a, const Lanes<Total>& b) {
    return select(a.first > b.first || (a.first == b.first && a.second < b.second), a, b);
  }
};

/// Two folds of one kind, in one pass.
template <class Fold>
struct Twice {
  using Term = Pair<typename Fold::Term, typename Fold::Term>;
  using Total = Term;
  static constexpr bool ordered = Fold::ordered;
  static constexpr bool positional = false;
  static constexpr typename Fold::Term identity = Fold::identity;  ///< Of each.

  template <class V>
  ULPZERO_KERNEL static V join(const V& a, const V& b) {
    return {Fold::join(a.first, b.first), Fold::join(a.second, b.second)};
  }
};

/// The term that changes no total.
template <class Fold>
ULPZERO_KERNEL Lanes<typename Fold::Term> empty_term() {
  using Scalar = std::remove_const_t<decltype(Fold::identity)>;
  const Lanes<Scalar> identity(Fold::identity);
  if constexpr (std::is_same_v<typename Fold::Term, Scalar>) {
    return identity;
  } else {
    return {identity, identity};
  }
}

/// The total of one term.
template <class Fold>
ULPZERO_KERNEL Lanes<typename Fold::Total> lift(const Lanes<typename Fold::Term>& term,
                                                const Lanes<Index>& position) {
  if constexpr (Fold::positional) {
    return {term, position};
  } else {
    return term;
  }
}

/// The total of no terms. Position 0 is right for it: if the least key wins, all keys are equal.
template <class Fold>
ULPZERO_KERNEL Lanes<typename Fold::Total> empty_total() {
  return lift<Fold>(empty_term<Fold>(), Lanes<Index>(0));
}

/// The tree over `count` values, a power of two.
template <class Fold, int count, class V>
ULPZERO_KERNEL V tree(const V* values) {
  if constexpr (count == 1) {
    return values[0];
  } else {
    return Fold::join(tree<Fold, count / 2>(values), tree<Fold, count / 2>(values + count / 2));
  }
}

/// Whether lanes this far apart belong to different rows.
template <int distance>
ULPZERO_KERNEL bool past_span(int log_span) {
  return (shapes::any_span || distance == 1) && distance >= (1 << log_span);
}

/// Joins each of `values[0..count)` over the lanes of its row, and leaves the result in all of
/// them.
template <class Fold, int distance = 1, class V>
ULPZERO_KERNEL void fold_lanes(V* values, int count, int log_span) {
  if constexpr (distance < lane_count) {
    if (past_span<distance>(log_span)) return;
    ULPZERO_IN_REGISTERS
    for (int i = 0; i < count; ++i)
      values[i] = Fold::join(values[i], shuffle_xor<distance>(values[i]));
    fold_lanes<Fold, 2 * distance>(values, count, log_span);
  }
}

/// The tree over a tile's slots: first along the lanes of each slot, then over the slots.
///
/// Folding each slot by itself would take log2(span) shuffles a slot. Here two lanes share out the
/// slots as they join, one taking the lower half and one the upper, which takes one shuffle a slot
/// in all. The halves meet again on the way out, after the slots within each have been joined.
template <class Fold, int distance = 1, class V, int slots>
ULPZERO_KERNEL V fold_slots(const V (&values)[slots], int log_span) {
  if constexpr (distance == lane_count) {
    return tree<Fold, slots>(values);
  } else if constexpr (slots == 1) {
    V total = values[0];
    fold_lanes<Fold, distance>(&total, 1, log_span);
    return total;
  } else {
    if (past_span<distance>(log_span)) return tree<Fold, slots>(values);
    V halved[slots / 2];
    ULPZERO_UNROLL
    for (int k = 0; k < slots / 2; ++k) {
      const V& lower = values[k];
      const V& upper = values[k + slots / 2];
      halved[k] = Fold::join(select_by_lane<distance>(upper, lower),
                             shuffle_xor<distance>(select_by_lane<distance>(lower, upper)));
    }
    const V half = fold_slots<Fold, 2 * distance>(halved, log_span);
    return Fold::join(half, shuffle_xor<distance>(half));
  }
}

/// One step of the tree over equal blocks that arrive in order, kept like a binary counter:
/// `level(i)` is the total of the latest 2^i blocks that still lack a partner. With the `last`
/// block this returns the total of them all.
template <class Fold, class V, class Level>
ULPZERO_KERNEL V count_in(V total, unsigned block, bool last, const Level& level) {
  ULPZERO_KEEP_LOOP
  for (unsigned waiting = last ? block : block & ~(block + 1); waiting != 0;
       waiting &= waiting - 1) {
    total = Fold::join(level(count_trailing_zeros(waiting)), total);
  }
  if (!last) level(count_trailing_zeros(~block)) = total;
  return total;
}

/// `count_in` for blocks below 2^levels. Every level is named by a constant, so that they can be
/// registers.
template <class Fold, int levels, int at = 0, class V, class Level>
ULPZERO_KERNEL V count_in_few(V total, unsigned block, bool last, const Level& level) {
  if constexpr (at < levels) {
    if ((block & (1U << at)) != 0) {
      total = Fold::join(level(at), total);
    } else if (!last || (block >> at) == 0) {
      level(at) = total;
      return total;
    }
    return count_in_few<Fold, levels, at + 1>(total, block, last, level);
  } else {
    return total;
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
