// How the rows of a problem are shared out among lanes, groups, teams and launches. Every choice
// here cuts rows only at aligned powers of two, so none of them changes a bit.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

/// A TileShape, and the largest team that its kernel's registers allow.
struct ShapeFacts {
  int sets;
  int slots;
  int pack;
  int held;
  bool in_registers;
  int shortest;
  int kernel_groups;
};

/// What the planner must know of a row program and its kernels.
struct ProgramFacts {
  int element_bytes;
  int total_bytes;
  int passes;
  bool per_element;
  bool any_order;  ///< No fold is ordered or positional.
  bool numbered;   ///< Its rows must be numbered in C order.
  bool any_span;
  int max_tiles;  ///< Of one row, for one group.
  std::span<const ShapeFacts> shapes;
  ShapeFacts partials;
  std::optional<ShapeFacts> skewed;
  int skewed_block;
};

/// One launch's cut of the rows. An item is a block of sets of rows, and one chunk of their length.
struct RowCut {
  int shape = 0;
  int log_span = 0;
  Loops outer;       ///< The kept loops that neither lanes nor sets run over.
  Loop lanes;        ///< The loop that the rows of a set come from.
  Loop sets;         ///< From set to set.
  int set_rows = 0;  ///< How far a set moves along `lanes`; 0 if `sets` is another loop.
  Loops along;
  int block_sets = 1;
  Index blocks = 1;
  int tiles = 1;    ///< For each group; a power of two if a row takes several groups.
  int members = 1;  ///< Groups that share an item.
  int team_items = 1;
  bool streams = false;  ///< Of the results for each element.
  Index chunks = 1;
  /// Between the totals that the chunks leave, if there are several.
  Index partial_row_stride = 0;
  Index partial_chunk_stride = 0;
  Index partials_offset = 0;  ///< In scratch.

  [[nodiscard]] Index items() const { return outer.iterations() * blocks * chunks; }
  [[nodiscard]] Index tasks() const { return divide_up(items(), team_items); }
  /// In a team. Each item's members start at a power of two.
  [[nodiscard]] int groups() const { return ((team_items - 1) << log2_up(members)) + members; }
};

/// For rows whose contiguous axis is a reduced one, but not the last: see row_skewed.hpp.
struct SkewedCut {
  Loop lanes;        ///< The contiguous loop.
  Index heads = 1;   ///< Iterations of the reduced loops outside it.
  Index length = 1;  ///< And of those inside it.
  int block_sets = 1;
  Index blocks = 1;
  int chunk = 0;  ///< Elements.
  Index chunks = 1;
  Index partials = 0;  ///< For each row.
};

struct RowPlan {
  Loops kept;
  Index elements = 0;
  RowCut first;                     ///< Reads the input, unless `skewed` does.
  std::optional<SkewedCut> skewed;  ///< Leaves its totals where `first` says.
  std::vector<RowCut> later;        ///< Each folds the totals that the one before it left.
  Index stats_offset = 0;
  Index scratch_bytes = 0;
};

RowPlan plan_rows(const Call& call, const RowProblem& problem, const ProgramFacts& program);

}  // namespace ulpzero::detail
