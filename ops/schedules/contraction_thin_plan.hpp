// Chooses the tiles of a staged contraction.
#pragma once

#include <cstdlib>
#include <limits>
#include <utility>

#include <ulpzero/ops/schedules/contraction_thin_sweeps.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Whether a serial team might read whole slices of b where they are, with no panel.
inline bool may_stay_in_place(const Contraction& problem) {
  const Index term = std::abs(problem.k.innermost().stride[Contraction::of_b]);
  const Index column = std::abs(problem.n.innermost().stride[Contraction::of_b]);
  return serial_teams && size_of(problem.dtype) >= 4 && !problem.image && problem.n.size() == 1 &&
         problem.k.size() == 1 && lesser(term, column) == 1 &&
         greater(term, column) <= std::numeric_limits<int>::max();
}

/// For elements that take this many bytes in scratch.
template <int bytes>
class StagedPlanner {
 public:
  using Shape = shapes::StagedProducts<bytes>;

  /// For the terms from `first_term`, which starts a chunk, to `end_term`.
  StagedPlanner(const Call& call, const Contraction& problem, const Places& places,
                Index first_term, Index end_term, int groups)
      : problem_(problem),
        places_(places),
        chunks_(divide_up(end_term - first_term, contraction_chunk)),
        terms_(static_cast<int>(lesser(end_term - first_term, contraction_chunk))),
        memory_(places, chunks_, terms_),
        threads_(groups * lane_count / slice_width),
        room_(lesser(Shape::scratch, call.limits().team_scratch)),
        units_(call.limits().units) {
    plan_.first_term = first_term;
    plan_.end_term = end_term;
    plan_.all_sheets = chunks_ * places.batches;
    plan_.batches = Divider(places.batches);
    plan_.periodic = places.k_line() == places.terms || places.k_line() % contraction_chunk == 0;
    choose_orders();
    start_tile();
    grow_tile();
    cut_tasks();
    if constexpr (!serial_teams) {
      const SweepPlanner<Shape::pack> sweeps(problem, places, memory_, plan_, threads_);
      for (const Panel panel : {panel_a, panel_b, panel_sums})
        plan_.panels[panel].sweep = sweeps.plan_sweep(panel, false);
      for (const Panel panel : {panel_a, panel_b})
        plan_.panels[panel].steady = sweeps.plan_sweep(panel, true);
    }
  }

  [[nodiscard]] const StagedPlan& plan() const { return plan_; }

 private:
  void choose_orders() {
    if constexpr (serial_teams) {
      const bool narrow = places_.columns < 2 * slice_width && places_.columns % slice_width != 0;
      plan_.sheet_slices =
          memory_.sheets_closest(panel_b) ||
          (narrow && plan_.all_sheets > lesser<Index>(places_.columns, slice_width - 1));
    }
    for (const Panel panel : {panel_a, panel_b}) {
      const int across = plan_.sheet_slices ? by_sheet : by_line;
      const bool possible = across == by_line || places_.batches > 1;
      plan_.panels[panel].closest =
          possible && memory_.closer(panel, across, by_term) ? across : by_term;
    }
    plan_.b_in_place = may_stay_in_place(problem_) && places_.columns % slice_width == 0 &&
                       !plan_.sheet_slices &&
                       memory_.spacing(panel_b, plan_.panels[panel_b].closest).stride == 1;
    if (plan_.b_in_place && turned()) plan_.panels[panel_a].closest = by_term;
  }

  [[nodiscard]] Index count_tiles() const {
    return divide_up(plan_.all_sheets, plan_.sheets) * divide_up(places_.rows, plan_.rows) *
           divide_up(places_.columns, plan_.columns);
  }

  /// Doubles an extent of the tile, up to `most`, while that fits and leaves `fewest` tiles.
  void grow(int& extent, Index most, Index fewest) {
    while (extent < most) {
      const int before = std::exchange(extent, static_cast<int>(lesser<Index>(2 * extent, most)));
      if (count_tiles() >= fewest && lay_out()) continue;
      extent = before;
      return;
    }
  }

  [[nodiscard]] bool turned() const { return plan_.panels[panel_b].closest == by_term; }

  [[nodiscard]] Index most_depth() const {
    const auto most =
        lesser<Index>(terms_, plan_.b_in_place ? contraction_chunk : Shape::most_depth);
    if (!serial_teams || plan_.periodic) return most;
    return lesser(most, power_of_two_down((most_term_runs - 1) * lesser(places_.k_line(), most)));
  }

  /// The least tile that reads memory well, or as much of it as fits.
  void start_tile() {
    StagedPlan& p = plan_;
    p.rows = static_cast<int>(divide_up(places_.rows, divide_up(places_.rows, Shape::most_rows)));
    Index least = turned() ? 1 : 32 / bytes;
    if (serial_teams) least = p.sheet_slices ? 1 : Shape::slices(p.rows) * slice_width;
    p.columns = static_cast<int>(lesser(places_.columns, greater(power_of_two_up(p.rows), least)));
    p.sheets = p.sheet_slices ? slice_width : 1;
    if (!serial_teams && memory_.sheets_closest(panel_b))
      p.sheets = upto(lane_count, power_of_two_up(places_.batches));
    p.depth = upto(Shape::depth(p.rows, turned()), most_depth());

    const auto halve = [](int& extent) { extent = static_cast<int>(power_of_two_up(extent) / 2); };
    const auto longer_side = [&]() -> int& {
      return p.rows == 1 || p.columns > greater<Index>(p.rows, least) ? p.columns : p.rows;
    };
    while (!serial_teams && count_tiles() < units_ && p.rows * p.columns > threads_)
      halve(longer_side());
    while (!lay_out()) halve(p.depth > 16 || p.rows * p.columns == 1 ? p.depth : longer_side());
  }

  /// First along the dimension that is contiguous in memory.
  void grow_tile() {
    StagedPlan& p = plan_;
    const Index fewest = units_ * Shape::tasks_per_unit;
    const bool along_sheets = p.panels[panel_b].closest == by_sheet;
    const Index most_sheets = power_of_two_up(along_sheets ? places_.batches : p.all_sheets);
    if (along_sheets) grow(p.sheets, lesser<Index>(most_sheets, 8 * slice_width), fewest);
    // A serial team follows few runs of memory at a time, as far as it can.
    if (p.b_in_place && turned())
      grow(p.depth,
           lesser<Index>(most_depth(), p.rows <= 2 ? contraction_chunk : Shape::most_depth), 0);
    if (p.depth <= Shape::most_depth) grow(p.columns, places_.columns, fewest);
    if (!serial_teams || along_sheets) grow(p.sheets, most_sheets, fewest);
    if (!p.b_in_place || places_.columns <= Shape::most_depth) grow(p.depth, most_depth(), 0);
    lay_out();
  }

  template <int... rows>
  void choose_units(std::integer_sequence<int, rows...> /*choices*/) {
    StagedPlan& p = plan_;
    const int slice_columns = p.sheet_slices ? 1 : slice_width;
    const Index deep = p.sheet_slices ? p.sheets / slice_width : p.sheets;
    // A pass of the threads costs its reads of scratch, and no less than the wait for an FMA.
    Index best = 0;
    for (const int choice : {rows...}) {
      const int slices = Shape::slices(choice);
      const Index across = divide_up(p.columns, slices * slice_columns);
      const Index units = across * deep * divide_up(p.rows, choice);
      const Index cost =
          divide_up(units, threads_) * (greater(choice * slices, serial_teams ? 4 : 1) + 3);
      if (best != 0 && cost > best) continue;
      best = cost;
      p.unit_rows = choice;
      p.units = static_cast<int>(units);
    }
  }

  /// Sets all that follows from the tile's extents, and says whether it fits.
  bool lay_out() {
    StagedPlan& p = plan_;
    choose_units(typename Shape::UnitRows());
    const bool along_sheets =
        p.panels[panel_a].closest == by_sheet || p.panels[panel_b].closest == by_sheet;
    p.one_chunk = chunks_ == 1 || places_.batches % p.sheets == 0 ||
                  places_.batches >= 4 * p.sheets || (serial_teams && along_sheets);
    p.term_table = !serial_teams && (p.periodic ? places_.image.present : p.one_chunk);

    p.tables = 0;
    const auto rows = static_cast<int>(round_up(p.rows, p.unit_rows));
    serial_teams ? lay_out_runs(rows) : lay_out_banks(rows);
    const int terms = p.term_table ? buffers() * p.depth : 0;
    const int entries = serial_teams ? 0 : p.sheets + p.rows + p.columns + terms;
    p.scratch = p.tables + entries * int{sizeof(Place)};
    return p.scratch <= room_;
  }

  [[nodiscard]] int buffers() const { return plan_.depth < terms_ ? 2 : 1; }

  /// Puts a panel of so many elements, with these pitches, after the others.
  void add_panel(Panel panel, int size, int sheet, int line, int term) {
    plan_.panels[panel].start = plan_.tables;
    int* const pitch = plan_.panels[panel].pitch;
    pitch[by_sheet] = sheet;
    pitch[by_line] = line;
    pitch[by_term] = term;
    const int each = panel == panel_sums ? total_bytes(problem_) : bytes;
    plan_.tables += static_cast<int>(round_up((size + slice_width - 1) * each, 64));
  }

  /// Padding spreads neighbours over the banks of scratch: a line has an odd number of packs.
  void lay_out_banks(int rows) {
    StagedPlan& p = plan_;
    const auto line = static_cast<int>(divide_up(p.depth, Shape::pack) | 1) * Shape::pack;
    const int across = p.sheets * p.columns + (p.sheets > 1 ? p.columns : 0);
    const auto term = static_cast<int>(round_up(across, Shape::pack));
    add_panel(panel_a, p.sheets * rows * line, rows * line, line, 1);
    if (turned()) {
      add_panel(panel_b, p.sheets * p.columns * line, p.columns * line, line, 1);
    } else {
      add_panel(panel_b, p.depth * term, p.columns, 1, term);
    }
    p.second = p.tables;
    p.tables *= buffers();
    add_panel(panel_sums, rows * across, p.columns, across, 1);
  }

  /// Runs are copied in whole slices, so a row that has several needs room for one more.
  void lay_out_runs(int rows) {
    const StagedPlan& p = plan_;
    const auto padded = [&](Panel panel, int length) {
      const int closest = p.panels[panel].closest;
      const auto s = memory_.spacing(panel, closest);
      const bool copied = closest != by_term || (panel == panel_a && !p.sheet_slices);
      // A line of terms that is longer than a chunk may still end inside one.
      const bool several = s.line < s.extent || (closest == by_term && !p.periodic);
      return length + (copied && several ? slice_width : 0);
    };
    if (p.sheet_slices) {
      const int a = padded(panel_a, p.sheets);
      const int b = padded(panel_b, p.sheets);
      add_panel(panel_a, p.depth * rows * a, 1, a, rows * a);
      add_panel(panel_b, p.depth * p.columns * b, 1, b, p.columns * b);
      return add_panel(panel_sums, rows * p.columns * p.sheets, 1, p.columns * p.sheets, p.sheets);
    }
    const auto columns = static_cast<int>(round_up(p.columns, slice_width));
    const bool by_rows = p.panels[panel_a].closest == by_term;
    const int a = padded(panel_a, by_rows ? p.depth : rows);
    const int b = p.b_in_place ? 0 : padded(panel_b, columns);
    add_panel(panel_a, (by_rows ? rows : p.depth) * a, 0, by_rows ? a : 1, by_rows ? 1 : a);
    add_panel(panel_b, p.depth * b, 0, 1, b);
    add_panel(panel_sums, rows * columns, 0, columns, 1);
  }

  void cut_tasks() {
    StagedPlan& p = plan_;
    p.units_across = Divider(
        divide_up(p.columns, Shape::slices(p.unit_rows) * (p.sheet_slices ? 1 : slice_width)));
    p.units_down = Divider(divide_up(p.rows, p.unit_rows));
    // The last chunk may be short, and then needs tiles of its own.
    const Index full = (p.end_term - p.first_term) / contraction_chunk;
    const Index together = p.one_chunk ? 1 : full;
    p.segment = together * places_.batches;
    p.segment_tiles = Divider(divide_up(p.segment, p.sheets));
    const Index sheet_tiles = chunks_ / together * p.segment_tiles.divisor() +
                              chunks_ % together * divide_up(places_.batches, p.sheets);
    const Index column_tiles = divide_up(places_.columns, p.columns);
    p.row_tiles = Divider(divide_up(places_.rows, p.rows));
    p.sheets_first = serial_teams && places_.batches == 1 && p.panels[panel_b].closest == by_term;
    p.inner_tiles = Divider(p.sheets_first ? sheet_tiles : column_tiles);
    p.tasks = sheet_tiles * column_tiles * p.row_tiles.divisor();
  }

  const Contraction& problem_;
  const Places& places_;
  Index chunks_;
  int terms_;
  PanelSpacings memory_;
  int threads_;
  int room_;
  Index units_;
  StagedPlan plan_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
