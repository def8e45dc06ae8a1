// A row program says what an operator does to one row, and nothing of how rows are traversed:
//
//   Item read(words)              From one element of each input.
//   term(Pass<p>, item&, stats)   What pass p folds. It may change the item for later passes.
//   settle(Pass<p>, total, stats) What becomes stats[p], once the row is folded.
//   result(stats)                 The word to store for the row, or
//   result(item, stats)           the word to store for each element, if `per_element`.
//
// A schedule that cannot hold a row reads it again for each pass, and replays the earlier terms.
#pragma once

#include <tuple>
#include <type_traits>

#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <int index>
using Pass = std::integral_constant<int, index>;

/// The defaults of a program that makes one pass for each fold. All folds have one kind of total.
template <class In, class Out, class FirstFold, class... LaterFolds>
struct RowProgram {
  using Input = In;
  using Output = Out;
  using Total = typename FirstFold::Total;
  template <int pass>
  using Fold = std::tuple_element_t<pass, std::tuple<FirstFold, LaterFolds...>>;

  static constexpr int inputs = 1;
  static constexpr int passes = 1 + sizeof...(LaterFolds);
  static constexpr bool per_element = false;
  /// False for a rare program, which then gets only the kernel that takes any row.
  static constexpr bool tuned = true;
  static constexpr bool ordered = (FirstFold::ordered || ... || LaterFolds::ordered);
  static constexpr bool any_order = !ordered && !FirstFold::positional;

  using Words = Lanes<Word<In>>;
  using Item = Lanes<Compute<In>>;
  using Stats = Lanes<Total>[passes];

  ULPZERO_KERNEL static Item read(const Words* words) { return decode<In>(words[0]); }

  template <int pass>
  ULPZERO_KERNEL static Lanes<Total> settle(Pass<pass> /*pass*/, const Lanes<Total>& total,
                                            const Stats& /*stats*/) {
    return total;
  }
};

/// Calls f(Pass<first>{}), and so on up to but not including Pass<last>.
template <int first, int last, class F>
ULPZERO_KERNEL void for_passes(const F& f) {
  if constexpr (first < last) {
    f(Pass<first>{});
    for_passes<first + 1, last>(f);
  }
}

/// Where a program's inputs are, and the reading of tiles from them.
template <class Program>
struct RowInputs {
  static constexpr int operands = row_input + Program::inputs;
  const Unsigned<sizeof(typename Program::Input)>* data[Program::inputs];

  explicit RowInputs(const RowProblem& problem) : data{} {
    for (int i = 0; i < Program::inputs; ++i) {
      data[i] = static_cast<std::decay_t<decltype(data[0])>>(problem.in[i]);
    }
  }
  RowInputs() = default;

  /// The items as pass `pass` finds them. `load(words, data, operand)` fills in one input's tile.
  template <int pass, int values, class Load>
  ULPZERO_KERNEL void read(typename Program::Item (&items)[values], const Program& program,
                           const typename Program::Stats& stats, const Load& load) const {
    typename Program::Words tiles[Program::inputs][values];
    ULPZERO_UNROLL
    for (int i = 0; i < Program::inputs; ++i) load(tiles[i], data[i], row_input + i);
    ULPZERO_UNROLL
    for (int v = 0; v < values; ++v) {
      const typename Program::Words words[] = {tiles[0][v], tiles[Program::inputs - 1][v]};
      items[v] = program.read(words);
      for_passes<0, pass>([&](auto earlier) { program.term(earlier, items[v], stats); });
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
