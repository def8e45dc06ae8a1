// A row program says what an operator does to one row, and nothing of how rows are traversed:
//
//   Item read(words[, place])     From one element of each input.
//   term(Pass<p>, item&, stats)   What pass p folds. It may change the item for later passes.
//   settle(Pass<p>, total, stats) What becomes stats[p], once the row is folded.
//   result(stats)                 The word to store for the row, or
//   result(item, stats[, late words, place])   that for each element, if `per_element`.
//
// A program with `row_hooks` has tensors of its own, with an element for each row (row_values.hpp):
//
//   begin(rows, stats&)           Before the passes.
//   end(rows, stats&)             After them, and in place of a result for the row.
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
  /// Inputs of a program that is not `tuned` may differ in type, if they have one kind of word.
  template <int input>
  using InputAt = In;

  static constexpr int inputs = 1;
  /// So many of the last inputs are read only for `result`, and are not held with the row.
  static constexpr int late_inputs = 0;
  /// So many of the last inputs may be left out. Each element is then `absent(input)`.
  static constexpr int optional_inputs = 0;
  static constexpr int passes = 1 + sizeof...(LaterFolds);
  static constexpr bool per_element = false;
  /// Whether a `per_element` program takes rows of several axes, as all others do.
  static constexpr bool several_axes = false;
  static constexpr bool row_hooks = false;
  /// False for a rare program, which then gets only the kernel that takes any row.
  static constexpr bool tuned = true;
  static constexpr bool ordered = (FirstFold::ordered || ... || LaterFolds::ordered);
  static constexpr bool any_order = !ordered && !FirstFold::positional;

  using Words = Lanes<Word<In>>;
  using Item = Lanes<Compute<In>>;
  using Stats = Lanes<Total>[passes];

  ULPZERO_KERNEL static Item read(const Words* words) { return decode<In>(words[0]); }

  ULPZERO_KERNEL static Words absent(int /*input*/) { return Words(0); }

  template <int pass, class AnyStats>
  ULPZERO_KERNEL static Lanes<Total> settle(Pass<pass> /*pass*/, const Lanes<Total>& total,
                                            const AnyStats& /*stats*/) {
    return total;
  }

  /// A pass that is skipped leaves zeros in its stats. So one program serves several operators.
  ULPZERO_FN static constexpr bool skips(int /*pass*/) { return false; }

  template <class Rows, class AnyStats>
  ULPZERO_KERNEL static void begin(const Rows& /*rows*/, AnyStats& /*stats*/) {}

  /// Whether a program with hooks is to write nothing after all, as when an Alarm is raised.
  ULPZERO_KERNEL static bool cancelled() { return false; }
};

/// A base for the Stats of a program whose hooks add to them.
template <class Total, int passes>
struct PassStats {
  Lanes<Total> of_pass[passes];

  ULPZERO_KERNEL Lanes<Total>& operator[](int pass) { return of_pass[pass]; }
  ULPZERO_KERNEL const Lanes<Total>& operator[](int pass) const { return of_pass[pass]; }
};

/// Calls f(Pass<first>{}), and so on up to but not including Pass<last>.
template <int first, int last, class F>
ULPZERO_KERNEL void for_passes(const F& f) {
  if constexpr (first < last) {
    f(Pass<first>{});
    for_passes<first + 1, last>(f);
  }
}

/// A position in a row, in two halves that no tile straddles, so that ints can compare it.
using SplitPosition = Pair<int, int>;

ULPZERO_KERNEL SplitPosition split_position(Index position) {
  return {static_cast<int>(position >> 30), static_cast<int>(position & ((1 << 30) - 1))};
}

/// Where one of a lane's values in a tile is in its row.
template <int pack>
struct ValuePlace {
  int value;
  Index tile;  ///< The position at which the tile starts.
  TileCover cover;

  /// From the start of the tile.
  [[nodiscard]] ULPZERO_KERNEL Lanes<int> within() const {
    return start() + (((value / pack * pack) << cover.log_span) + value % pack);
  }
  /// Whether there is an element here. Elsewhere a word is unspecified.
  [[nodiscard]] ULPZERO_KERNEL auto covered() const {
    return within() < cover.count && (lane_numbers() >> cover.log_span) < cover.rows;
  }
  /// All but the last comparison is the same for every value of the tile.
  [[nodiscard]] ULPZERO_KERNEL auto is(const Lanes<SplitPosition>& position) const {
    const SplitPosition here = split_position(tile);
    const Lanes<int> ahead = position.second - here.second - start();
    const Lanes<int> in_slot = ahead & ((pack << cover.log_span) - 1);
    const Lanes<int> found = ((ahead - in_slot) >> cover.log_span) + in_slot;
    return select(position.first == here.first && in_slot < pack, found, Lanes<int>(-1)) == value;
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL Lanes<int> start() const {
    return (lane_numbers() & ((1 << cover.log_span) - 1)) * pack;
  }
};

/// Where a program's inputs are, and the reading of tiles from them.
template <class Program>
struct RowInputs {
  static constexpr int operands = row_input + Program::inputs;
  static constexpr int early = Program::inputs - Program::late_inputs;
  using Words = typename Program::Words;

  const void* pointers[Program::inputs];

  explicit RowInputs(const RowProblem& problem) : pointers{} {
    for (int i = 0; i < Program::inputs; ++i) pointers[i] = problem.in[i];
  }
  RowInputs() = default;

  template <int input>
  [[nodiscard]] ULPZERO_KERNEL auto data() const {
    using Stored = Unsigned<sizeof(typename Program::template InputAt<input>)>;
    return static_cast<const Stored*>(pointers[input]);
  }

  /// The tiles of `count` inputs from `first` on. `load(words, data, operand)` fills in one.
  template <int first, int count, int values, class Load>
  ULPZERO_KERNEL void fetch(Words (&tiles)[count][values], const Load& load) const {
    for_passes<first, first + count>([&](auto number) {
      constexpr int input = decltype(number)::value;
      if constexpr (input >= Program::inputs - Program::optional_inputs) {
        if (pointers[input] == nullptr) {
          ULPZERO_UNROLL
          for (int v = 0; v < values; ++v) tiles[input - first][v] = Program::absent(input);
          return;
        }
      }
      load(tiles[input - first], data<input>(), row_input + input);
    });
  }

  /// The items as pass `pass` finds them. `place_of(v)` is the ValuePlace of value v.
  template <int pass, int values, class Load, class PlaceOf = std::nullptr_t>
  ULPZERO_KERNEL void read(typename Program::Item (&items)[values], const Program& program,
                           const typename Program::Stats& stats, const Load& load,
                           const PlaceOf& place_of = nullptr) const {
    Words tiles[early][values];
    fetch<0>(tiles, load);
    ULPZERO_UNROLL
    for (int v = 0; v < values; ++v) {
      Words words[early];
      ULPZERO_UNROLL
      for (int i = 0; i < early; ++i) words[i] = tiles[i][v];
      if constexpr (requires { program.read(words); }) {
        items[v] = program.read(words);
      } else {
        items[v] = program.read(words, place_of(v));
      }
      for_passes<0, pass>([&](auto earlier) { program.term(earlier, items[v], stats); });
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
