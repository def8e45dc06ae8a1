// What each backend supplies to searches, compactions and counts:
//
//   shapes::Search, Compact, Count   Their sizes.
//   Marks                            A word with a bit for each of `mark_bits` elements.
//   count_marks, lowest_mark         Its set bits, and the number of the lowest.
//   collect_marks<batch>(keep, words)
//       Sets bit b of words[lane] to keep(lane * mark_bits + b), calling `keep` in whatever order
//       reads memory best, with up to `batch` calls in flight.
//   number_marks(words, before, earlier)
//       Sets before[lane] to `earlier` plus the marks in lower lanes, and returns it plus them all.
#pragma once

#ifdef ULPZERO_DEVICE_SIDE
#include <ulpzero/backends/gpu/compacting.hpp>
#else
#include <ulpzero/backends/cpu/compacting.hpp>
#endif
