// Sums a tile of doubles exactly in floating point, a slice of bits at a time (after Rump, Ogita
// and Oishi, 2008), so that only a few totals reach the accumulator.
//
// Adding a term to a far larger total rounds it to that total's last bit. The total's change is the
// part that was taken, and the rest is exact too. While the total stays in its binade, all that it
// takes are multiples of one unit, and so are their sums over the lanes.
#pragma once

#include <cstdint>

#include <ulpzero/core/exact_accumulator.hpp>
#include <ulpzero/ops/schedules/folds.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using Doubles = Lanes<double>;

/// Above this sum of magnitudes, no total would be large enough.
inline constexpr double greatest_sliced = 0x1p1020;

/// The same in every lane.
ULPZERO_KERNEL double sum_of_lanes(Doubles x) {
  fold_lanes<Add<double>>(&x, 1, log2_of<lane_count>);
  return lane_of(x, 0);
}

/// Calls f once for the group.
template <class F>
ULPZERO_KERNEL void as_first_lane(const F& f) {
  each_lane([&](int lane) {
    if (lane == 0) f();
  });
}

template <int slots>
ULPZERO_KERNEL double sum_of_magnitudes(const Doubles (&terms)[slots]) {
  Doubles total(0.0);
  ULPZERO_IN_REGISTERS
  for (int k = 0; k < slots; k += 4) {
    total = total + ((math::abs(terms[k]) + math::abs(terms[k + 1])) +
                     (math::abs(terms[k + 2]) + math::abs(terms[k + 3])));
  }
  return sum_of_lanes(total);
}

/// A total in the middle of the binade with this biased exponent. In the lowest binade its unit is
/// the least double, so it takes all.
struct Slicer {
  double start;
  Doubles total;

  ULPZERO_KERNEL explicit Slicer(int binade)
      : start(bit_cast<double>(static_cast<std::uint64_t>(2 * greater(binade, 1) + 1) << 51)),
        total(start) {}

  /// Returns what it leaves of the term.
  ULPZERO_KERNEL Doubles take(const Doubles& term) {
    const Doubles before = total;
    total = total + term;
    return term - (total - before);
  }
  [[nodiscard]] ULPZERO_KERNEL double taken() const { return sum_of_lanes(total - start); }
};

/// Adds the terms to `sum`, and leaves zeros. `magnitudes` is their `sum_of_magnitudes`, and below
/// `greatest_sliced`. Each round takes about 90 bits, or 49 unless `twice`.
template <bool twice, int slots>
ULPZERO_KERNEL void add_in_slices(ExactAccumulator& sum, Doubles (&terms)[slots],
                                  double magnitudes) {
  // A total moves by less than a quarter of its binade, and leaves half a unit of a term at most.
  constexpr int headroom = 3;
  constexpr int drop = 53 - headroom - log2_of<Index{slots} * lane_count>;
  while (magnitudes != 0) {
    const int binade = static_cast<int>(bit_cast<std::uint64_t>(magnitudes) >> 52) + headroom;
    Slicer upper(binade);
    Slicer lower(binade - drop);
    Doubles left(0.0);
    ULPZERO_IN_REGISTERS
    for (int k = 0; k < slots; ++k) {
      Doubles rest = upper.take(terms[k]);
      if constexpr (twice) rest = lower.take(rest);
      terms[k] = rest;
      left = left + math::abs(rest);
    }
    const double high = upper.taken();
    const double low = twice ? lower.taken() : 0;
    magnitudes = sum_of_lanes(left);
    as_first_lane([&] {
      sum.add(high);
      if constexpr (twice) sum.add(low);
    });
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
