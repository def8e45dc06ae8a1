// Bisection without branches. The number of probes depends on the length alone, so lanes stay in
// step and several searches can wait for memory at once.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// `ways` searches of the positions [0, count). If `before(way, i)` holds for the first k of them
/// and no others, found[way] is k. Whatever it answers, i is in [0, count) and k in [0, count].
template <int ways, class Int, class Before>
ULPZERO_KERNEL void bisect(Int count, Int (&found)[ways], const Before& before) {
  ULPZERO_UNROLL
  for (int way = 0; way < ways; ++way) found[way] = 0;
  // `span` answers are still possible. They are cut a little off centre: probes a power of two
  // apart would all fall in one set of a cache.
  ULPZERO_KEEP_LOOP
  for (Int span = count + 1; span > 1;) {
    const Int step = (span >> 1) - (span >> 7);
    span -= step;
    ULPZERO_UNROLL
    for (int way = 0; way < ways; ++way) {
      const bool passed = before(way, found[way] + (step - 1));
      found[way] += step & (Int{0} - Int{passed});
    }
  }
}

/// One search, with `before(i)`. `count + 1` must fit an Int.
template <class Int, class Before>
ULPZERO_KERNEL Int bisect(Int count, const Before& before) {
  Int found[1];
  bisect(count, found, [&](int /*way*/, Int i) { return before(i); });
  return found[0];
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
