// How the panels of a staged contraction lie in memory, and the sweeps that follow from that.
#pragma once

#include <cstdlib>
#include <utility>

#include <ulpzero/ops/schedules/contraction_thin_tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

class PanelSpacings {
 public:
  /// For a launch of so many chunks, the longest of which has so many terms.
  PanelSpacings(const Places& places, Index chunks, int terms)
      : places_(places), chunks_(chunks), terms_(terms) {}

  /// A dimension as it lies in memory: lines of evenly spaced elements.
  struct Spacing {
    Index stride;
    Index line;
    Index extent;
  };

  [[nodiscard]] Spacing spacing(Panel panel, int dimension) const {
    const Places& p = places_;
    const auto of = [&](const Place& step) {
      return panel == panel_a ? step.a : panel == panel_b ? step.b : step.out;
    };
    if (dimension == by_sheet) {
      if (p.batches > 1) return {of(p.batch_step()), p.batch_line(), chunks_ * p.batches};
      if (panel == panel_sums) return {p.rows * p.columns, chunks_, chunks_};
      if (chunks_ == 1) return {0, 1, 1};
      return {of(p.k(contraction_chunk)), p.k_line() == p.terms ? chunks_ : 1, chunks_};
    }
    if (dimension == by_term && panel != panel_sums) return {of(p.k_step()), p.k_line(), terms_};
    if (dimension == by_line && panel != panel_b) return {of(p.m_step()), p.m_line(), p.rows};
    return {of(p.n_step()), p.n_line(), p.columns};
  }

  /// Whether the first dimension is the better one to have neighbours along.
  [[nodiscard]] bool closer(Panel panel, int first, int second) const {
    const auto rank = [&](int dimension) {
      const Spacing s = spacing(panel, dimension);
      const Index worth = serial_teams ? lesser<Index>(s.line, 32) * (s.stride == 1 ? 4 : 1) : 0;
      return std::pair(s.extent == 1 ? 1 : -worth, std::abs(s.stride));
    };
    return rank(first) < rank(second);
  }

  [[nodiscard]] bool sheets_closest(Panel panel) const {
    return places_.batches > 1 && closer(panel, by_sheet, by_line) &&
           closer(panel, by_sheet, by_term);
  }

 private:
  const Places& places_;
  Index chunks_;
  int terms_;
};

/// For a team of many threads, whose packs have so many elements.
template <int pack>
class SweepPlanner {
 public:
  SweepPlanner(const Contraction& problem, const Places& places, const PanelSpacings& memory,
               const StagedPlan& plan, int threads)
      : problem_(problem), places_(places), memory_(memory), plan_(plan), threads_(threads) {}

  [[nodiscard]] Sweep plan_sweep(Panel panel, bool steady) const {
    const StagedPlan& p = plan_;
    const bool sums = panel == panel_sums;
    if (steady && !is_even(panel, by_term)) return {};
    Sweep sweep{};
    int bits[3] = {log2_up(p.sheets), log2_up(panel == panel_b ? p.columns : p.rows),
                   log2_up(sums ? p.columns : p.depth)};
    int lanes = log2_of<lane_count>;
    if (steady && has_packs(panel)) {
      sweep.log_pack[p.panels[panel].closest] = log2_of<pack>;
      bits[p.panels[panel].closest] -= log2_of<pack>;
      lanes = 3;  // So many packs fill a cache line.
    }
    int order[3] = {by_term, by_line, by_sheet};
    for (const int i : {0, 1, 0}) {
      if (memory_.closer(panel, order[i + 1], order[i])) std::swap(order[i], order[i + 1]);
    }

    // Some lanes take neighbours. Hops go along whichever dimension has most left after that.
    const bool same_terms = sums || p.periodic || p.term_table;
    int most = -1;
    for (const int dimension : order) {
      const int spare = greater(bits[dimension] - lanes, 0);
      lanes -= bits[dimension] - spare;
      const bool possible = steady ? is_even(panel, dimension) : same_terms || dimension == by_line;
      if (spare < most || !possible) continue;
      sweep.along = dimension;
      most = spare;
    }
    bits[sweep.along] -= lesser(most, greater(bits[0] + bits[1] + bits[2] - log2_up(threads_), 0));

    int shift = 0;
    for (const int dimension : order) {
      sweep.shift[dimension] = shift;
      sweep.mask[dimension] = (1 << bits[dimension]) - 1;
      shift += bits[dimension];
    }
    sweep.items = 1 << shift;
    sweep.log_hop = bits[sweep.along] + sweep.log_pack[sweep.along];
    sweep.even = is_even(panel, sweep.along);
    sweep.stride = memory_.spacing(panel, sweep.along).stride * (1 << sweep.log_hop);
    return steady && sweep.items > threads_ ? Sweep{} : sweep;
  }

 private:
  /// Whether all of a tile is evenly spaced along a dimension.
  [[nodiscard]] bool is_even(Panel panel, int dimension) const {
    const StagedPlan& p = plan_;
    if (panel == panel_sums || (panel == panel_b && places_.image.present)) return false;
    if (dimension == by_term) return p.periodic;
    const auto s = memory_.spacing(panel, dimension);
    if (dimension == by_line)
      return s.line == s.extent || s.line % (panel == panel_a ? p.rows : p.columns) == 0;
    if (places_.batches > 1) return p.one_chunk && s.line == places_.batches;
    return s.line == s.extent || places_.k_line() % (p.sheets * contraction_chunk) == 0;
  }

  /// Whether an operand can move in packs along the dimension that its panel has contiguous.
  [[nodiscard]] bool has_packs(Panel panel) const {
    const int operand = panel == panel_a ? Contraction::of_a : Contraction::of_b;
    const Loops& lines = panel == panel_a ? problem_.m : problem_.n;
    const bool terms = plan_.panels[panel].closest == by_term;
    const Index extents = terms ? plan_.depth : plan_.columns | places_.n_line();
    return (terms || panel == panel_b) && extents % pack == 0 &&
           is_aligned(panel == panel_a ? problem_.a : problem_.b, 16) &&
           (terms ? problem_.k : lines).contiguous(operand, pack) &&
           (terms ? lines : problem_.k).aligned(operand, pack) &&
           problem_.batch.aligned(operand, pack);
  }

  const Contraction& problem_;
  const Places& places_;
  const PanelSpacings& memory_;
  const StagedPlan& plan_;
  int threads_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
