#include <ulpzero/ops/distributed/summary.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

#include <ulpzero/core/exact_accumulator.hpp>
#include <ulpzero/ops/distributed/programs.hpp>
#include <ulpzero/ops/scalars.hpp>
#include <ulpzero/ops/schedules/tile_fold.hpp>

namespace ulpzero::detail {
namespace {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

constexpr int most_slots = 2 * 63;

/// Where a summary keeps the subtree of this length that starts there.
int slot_of(Index start, Index length) {
  return 2 * std::countr_zero(static_cast<std::uint64_t>(length)) + ((start & length) != 0 ? 1 : 0);
}

int slot_of(const Interval& subtree) { return slot_of(subtree.begin, subtree.size()); }

/// Calls f(subtree) for those of the summary of a range, from left to right.
template <class F>
void for_subtrees(const Interval& range, const F& f) {
  for (Index start = range.begin, length = 0; start < range.end; start += length) {
    length = power_of_two_down(range.end - start);
    if (start != 0) length = lesser(length, start & -start);
    f(Interval{start, start + length});
  }
}

/// Extends the summary of [begin, subtree.begin) by a subtree, and returns the total of the largest
/// one that it completes.
template <class Fold, class Total>
Total append(Total* summary, Index begin, const Interval& subtree, Total total) {
  Index start = subtree.begin;
  Index length = subtree.size();
  for (; (start & length) != 0 && start - length >= begin; length *= 2) {
    start -= length;
    total = join_one<Fold>(summary[slot_of(start, length)], total);
  }
  return summary[slot_of(start, length)] = total;
}

/// The tree over a whole row, whose subtrees shrink from left to right.
template <class Fold, class Total>
Total total_of(const Total* summary, Index length) {
  Total total = summary[slot_of(0, length & -length)];
  while ((length &= length - 1) != 0) {
    total = join_one<Fold>(summary[slot_of(0, length & -length)], total);
  }
  return total;
}

/// Many programs have one fold, and so share this.
template <class Fold, class F>
[[gnu::noinline]] void call_with(const F& f) {
  in_standard_mode([&] { f(Fold{}); });
}

/// Calls f(fold) in the standard mode. Every pass of a program has the same fold.
template <class F>
void with_fold(const Formula& formula, const F& f) {
  with_program(formula, [&]<class Program>(const Program&) {
    call_with<typename Program::template Fold<0>>(f);
  });
}

template <class Fold>
auto* totals_in(std::byte* bytes) {
  return reinterpret_cast<typename Fold::Total*>(bytes);
}
template <class Fold>
const auto* totals_in(const std::byte* bytes) {
  return reinterpret_cast<const typename Fold::Total*>(bytes);
}

void round_all(DType dtype, Index rows, const ExactAccumulator* sums, std::byte* results) {
  with_floating(dtype, [&]<class T>(std::type_identity<T>) {
    std::transform(sums, sums + rows, reinterpret_cast<T*>(results),
                   [](const ExactAccumulator& sum) { return sum.round<T>(); });
  });
}

/// Programs work on lanes, so this gives each lane a row.
template <class Program, class Total = typename Program::Total>
[[gnu::noinline]] void settle_rows(const Program& program, int pass, Index rows, Total* stats,
                                   std::byte* results) {
  using Fold = typename Program::template Fold<0>;
  using Stored = Unsigned<sizeof(typename Program::Output)>;
  for (Index first = 0; first < rows; first += lane_count) {
    const auto count = static_cast<int>(lesser<Index>(rows - first, lane_count));
    typename Program::Stats lanes = {};
    for_passes<0, Program::passes>([&](auto each) {
      if (each > pass) return;
      Total* const own = stats + each * rows + first;
      lanes[each] = gather_totals<Fold>({0, 1, count}, [&](int row, int) { return own[row]; });
      if (each < pass) return;
      lanes[each] = program.settle(each, lanes[each], lanes);
      scatter_totals(lanes[each], 0, count, [&](int row, const Total& stat) { own[row] = stat; });
    });
    if (pass + 1 < Program::passes) continue;
    scatter_totals(program.result(lanes), 0, count, [&](int row, auto word) {
      reinterpret_cast<Stored*>(results)[first + row] = static_cast<Stored>(word);
    });
  }
}

}  // namespace

Summaries::Summaries(const Formula& formula, Index rows)
    : formula_(formula), rows_(rows), total_bytes_(sizeof(ExactAccumulator)) {
  if (formula.kind == Formula::exact) return;
  slots_ = 2 * (log2_up(power_of_two_down(formula.length)) + 1);
  with_program(formula, [&]<class Program>(const Program&) {
    total_bytes_ = sizeof(typename Program::Total);
    passes_ = Program::passes;
  });
}

void Summaries::collect(const Pieces& pieces, const std::byte* totals, std::byte* summaries) const {
  with_fold(formula_, [&]<class Fold>(Fold) {
    for (Index piece = 0; piece < pieces.count(); ++piece) {
      const Interval subtree = pieces[piece];
      for (Index row = 0; row < rows_; ++row) {
        append<Fold>(totals_in<Fold>(summaries) + row * slots_, pieces.range().begin, subtree,
                     totals_in<Fold>(totals)[piece * rows_ + row]);
      }
    }
  });
}

void Summaries::join(const Interval& first, const std::byte* earlier, const Interval& second,
                     std::byte* later) const {
  if (formula_.kind == Formula::exact) {
    for (Index row = 0; row < rows_; ++row) {
      reinterpret_cast<ExactAccumulator*>(later)[row].join(
          reinterpret_cast<const ExactAccumulator*>(earlier)[row]);
    }
    return;
  }
  with_fold(formula_, [&]<class Fold>(Fold) {
    for (Index row = 0; row < rows_; ++row) {
      auto* const summary = totals_in<Fold>(later) + row * slots_;
      typename Fold::Total own[most_slots];
      std::copy_n(summary, slots_, own);
      std::copy_n(totals_in<Fold>(earlier) + row * slots_, slots_, summary);
      for_subtrees(second, [&](const Interval& subtree) {
        append<Fold>(summary, first.begin, subtree, own[slot_of(subtree)]);
      });
    }
  });
}

void Summaries::settle(int pass, const std::byte* summaries, std::byte* stats,
                       std::byte* results) const {
  if (formula_.kind == Formula::exact) {
    return round_all(formula_.dtype, rows_, reinterpret_cast<const ExactAccumulator*>(summaries),
                     results);
  }
  with_fold(formula_, [&]<class Fold>(Fold) {
    for (Index row = 0; row < rows_; ++row) {
      totals_in<Fold>(stats)[pass * rows_ + row] =
          total_of<Fold>(totals_in<Fold>(summaries) + row * slots_, formula_.length);
    }
  });
  in_standard_mode([&] {
    with_program(formula_, [&]<class Program>(const Program& program) {
      auto* const totals = reinterpret_cast<typename Program::Total*>(stats);
      settle_rows(program, pass, rows_, totals, results);
    });
  });
}

void Summaries::find_subtrees(const Pieces& pieces, const std::byte* totals, std::byte* before,
                              std::byte* subtrees) const {
  with_fold(formula_, [&]<class Fold>(Fold) {
    auto* next = totals_in<Fold>(subtrees);
    const auto summary = [&](Index row) { return totals_in<Fold>(before) + row * slots_; };
    for_subtrees({0, pieces.range().begin}, [&](const Interval& subtree) {
      for (Index row = 0; row < rows_; ++row) *next++ = summary(row)[slot_of(subtree)];
    });
    const auto* own = totals_in<Fold>(totals);
    for (Index piece = 0; piece < pieces.count(); ++piece) {
      const Interval subtree = pieces[piece];
      for (Index row = 0; row < rows_; ++row) {
        *next++ = append<Fold>(summary(row), 0, subtree, *own++);
      }
    }
  });
}

}  // namespace ulpzero::detail
