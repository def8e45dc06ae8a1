// The tiles of the staged form of a contraction, and their layout in scratch.
//
// A sheet is one chunk of one product of the batch; they are numbered by chunk, then by product. A
// tile is some rows and columns of some sheets of equal length. It goes through them in steps of
// `depth` terms.
//
// A mover, made for each task, takes the tile between memory and scratch. Its `stage(step, depth)`
// is called for each step in turn, and then its `store()`.
#pragma once

#include <ulpzero/backends/thin_products.hpp>
#include <ulpzero/ops/schedules/contraction_places.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A team is one thread, which moves runs of elements; or it is many, which each move single ones.
inline constexpr bool serial_teams = slice_width > 1;

/// A serial team's step spans at most this many runs of k's innermost loop.
inline constexpr int most_term_runs = 16;

ULPZERO_FN int upto(int most, Index left) { return static_cast<int>(lesser<Index>(most, left)); }

enum Panel : int { panel_a, panel_b, panel_sums };

/// The dimensions of a panel. Those of the sums are sheets, rows and columns.
enum Dimension : int { by_sheet, by_line, by_term, by_row = by_line, by_column = by_term };

/// How many threads share a panel. The bits of an item's number say where it starts. It goes on
/// along one dimension, in hops.
struct Sweep {
  int shift[3];
  int mask[3];
  int items;
  int log_pack[3];  ///< Of the elements that move at once.
  int along;
  int log_hop;
  bool even;  ///< Every hop is `stride` elements in memory, and needs no check.
  Index stride;
};

struct PanelLayout {
  int start;  ///< In bytes.
  int pitch[3];
  int closest;  ///< The dimension along which elements are read.
  Sweep sweep;
  /// An even sweep for full steps, with at most an item for each thread; or one of no items.
  Sweep steady;
};

/// The part of the work that a task is.
struct StagedTile {
  Index first_sheet;
  Index first_row;
  Index first_column;
  int sheets;
  int rows;
  int columns;
  int terms;
};

struct StagedPlan {
  int sheets = 1;  ///< A power of two.
  int rows = 1;
  int columns = 1;
  int depth = 1;              ///< A power of two, or all the terms.
  bool sheet_slices = false;  ///< Slices run across sheets, and not across columns.
  bool one_chunk = true;      ///< The sheets of a tile are all of the same chunk.
  /// Whether each chunk's terms are spaced evenly and alike, so that its first can go in its sheet.
  bool periodic = false;
  bool b_in_place = false;  ///< Its layout in memory will do for a serial team.
  bool term_table = false;  ///< A tile's sheets have the same terms, and those are tabled.

  // A unit is the sums that a thread holds at a time.
  int unit_rows = 1;
  int units = 0;
  Divider units_across;
  Divider units_down;

  PanelLayout panels[3] = {};
  int second = 0;  ///< The bytes from the panels of a and b to those of odd steps.
  int tables = 0;  ///< Where the tables of Places start, after the panels.
  int scratch = 0;

  // One launch covers the terms from `first_term` to `end_term`. No tile spans two segments.
  Index first_term = 0;
  Index end_term = 0;
  Index all_sheets = 0;
  Index segment = 0;
  Divider segment_tiles;
  Divider batches;
  Divider row_tiles;
  Divider inner_tiles;        ///< Of columns,
  bool sheets_first = false;  ///< or of sheets.
  Index tasks = 0;

  [[nodiscard]] ULPZERO_FN Index first_term_of(Index chunk) const {
    return first_term + chunk * contraction_chunk;
  }

  [[nodiscard]] ULPZERO_FN StagedTile tile(const Places& places, Index task) const {
    const Divider::Result down = row_tiles.divide(task);
    const Divider::Result rest = inner_tiles.divide(down.quotient);
    const Divider::Result in = segment_tiles.divide(sheets_first ? rest.remainder : rest.quotient);
    const Index sheet = in.quotient * segment + in.remainder * sheets;
    const Index row = down.remainder * rows;
    const Index column = (sheets_first ? rest.quotient : rest.remainder) * columns;
    return {sheet,
            row,
            column,
            upto(sheets, lesser((in.quotient + 1) * segment, all_sheets) - sheet),
            upto(rows, places.rows - row),
            upto(columns, places.columns - column),
            upto(contraction_chunk, end_term - first_term_of(batches.divide(sheet).quotient))};
  }
};

/// Where a step finds its operands. b may be in memory, if that has the order of its panel.
template <class Element>
struct StepOperands {
  const Element* a;
  const Element* b;
  int b_line;  ///< Its pitches.
  int b_term;
  bool turned;  ///< A serial team turns it as it goes.
  Index ahead;  ///< From each value of b to one that is worth sending for.
};

template <class T>
struct StagedProblem {
  Places places;
  Results<T> results;
  const T* operands[2];
  Compute<T>* totals;  ///< If set, the sums go here, and Place::out is their number in a chunk.
  StagedPlan plan{};

  /// Without its terms.
  [[nodiscard]] ULPZERO_KERNEL Place sheet(const Divider::Result& number) const {
    Place at = places.batch(number.remainder);
    at.out += number.quotient * places.batches * places.rows * places.columns;
    return at;
  }

  [[nodiscard]] ULPZERO_KERNEL StepOperands<InScratch<T>> in_panels(
      const std::byte* scratch) const {
    const auto start = [&](Panel panel) {
      return reinterpret_cast<const InScratch<T>*>(scratch + plan.panels[panel].start);
    };
    return {start(panel_a),
            start(panel_b),
            plan.panels[panel_b].pitch[by_line],
            plan.panels[panel_b].pitch[by_term],
            false,
            0};
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
