#include <ulpzero/ops/schedules/contraction_tile_plan.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ulpzero::detail {
namespace {

using enum Contraction::Operand;

constexpr Index vast = Index{1} << 62;

Index saturated(__int128_t count) { return static_cast<Index>(lesser<__int128_t>(count, vast)); }

/// One side of the output, cut into equal tiles.
struct CutSide {
  Index lines;
  int unit;
  int size = 0;  ///< Of a tile.
  Index tiles = 0;

  void cut(Index most) {
    tiles = divide_up(lines, greater<Index>(most / unit, 1) * unit);
    size = static_cast<int>(round_up(divide_up(lines, tiles), unit));
  }
};

class Cutter {
 public:
  Cutter(const Call& call, const Contraction& problem, const TileKind& kind, TaskBytes task_bytes)
      : problem_(problem),
        kind_(kind),
        task_bytes_(task_bytes),
        units_(call.runs_alone(count_elements(problem, kind)) ? 1 : call.limits().units),
        batches_(problem.batch.iterations()),
        terms_(problem.k.iterations()),
        outputs_(count_outputs(problem)) {}

  [[nodiscard]] const TileCut& best() const { return best_; }

  /// Tries ever smaller tiles, until there are plenty.
  void try_sides(Index m, Index n, bool swap) {
    CutSide down{m, kind_.row_unit};
    CutSide across{n, kind_.column_unit};
    down.cut(kind_.rows);
    across.cut(terms_ > kind_.depth ? kind_.columns
                                    : lesser(kind_.columns, kind_.shallow_sums / down.size));
    while (!try_runs(down, across, swap)) {
      const bool narrow = across.size == across.unit;
      CutSide& longer =
          narrow || (down.size > across.size && down.size > down.unit) ? down : across;
      if (longer.size == longer.unit) return;
      longer.cut(longer.size * 7 / 8);
    }
  }

 private:
  /// Tries ever shorter runs. Returns whether smaller tiles could gain nothing.
  bool try_runs(const CutSide& down, const CutSide& across, bool swap) {
    const Index tiles = batches_ * down.tiles * across.tiles;
    const Index chunks = count_chunks(problem_);
    const int most_levels = log2_up(chunks);
    for (int levels = most_levels; levels >= 0; --levels) {
      TileCut cut{.rows = down.size, .columns = across.size, .levels = levels, .swap = swap};
      cut.runs = shift_up(chunks, Index{1} << levels);
      cut.items = tiles * cut.runs;
      const Index bytes = task_bytes_(cut.rows, cut.columns, levels);
      cut.tasks = bytes == 0 ? cut.items : lesser(cut.items, units_ * kind_.teams);
      const Index totals = cut.runs > 1 ? totals_bytes(problem_, cut.runs) : 0;
      if (totals > contraction_scratch / 2) break;
      const bool fits = cut.tasks * bytes + totals <= contraction_scratch;
      // One that does not fit is a last resort: the output is then done in parts.
      cut.cost = fits ? cost(cut) : vast + 1;
      if (cut.cost < best_.cost) best_ = cut;
      if (fits && (cut.items % units_ == 0 || cut.items >= plenty * units_)) {
        if (cut.runs == 1) return true;
        if (cut.items >= plenty * units_) break;
      }
    }
    return best_.cost <= vast && tiles >= plenty * units_;
  }

  [[nodiscard]] Index cost(const TileCut& cut) const {
    const Index area = Index{cut.rows} * cut.columns;
    const Index rounds = divide_up(cut.items, units_);
    const Index term = area + Index{kind_.line_cost} * (cut.rows + cut.columns);
    const Index terms = lesser(terms_, contraction_chunk << cut.levels);
    const __int128_t products = __int128_t{terms} * greater<Index>(rounds * term, kind_.wait_cost);
    const Index join =
        cut.runs > 1 ? kind_.launch_cost + outputs_ * cut.runs * kind_.total_cost / units_ : 0;
    const __int128_t all = products + __int128_t{rounds} * area * kind_.sum_cost + join;
    return saturated(all);
  }

  /// With this many items for each unit, little idles at the end.
  static constexpr Index plenty = 16;

  const Contraction& problem_;
  const TileKind& kind_;
  TaskBytes task_bytes_;
  Index units_;
  Index batches_;
  Index terms_;
  Index outputs_;
  TileCut best_;
};

bool fits_sources(const Contraction& problem, const ImageAxis& axis, int operand) {
  __int128_t reach = __int128_t{std::abs(axis.first)} + axis.extent + 2;
  for (const Loops* loops : {&problem.batch, &problem.n, &problem.k}) {
    for (const Loop& loop : *loops) {
      reach += __int128_t{std::abs(loop.stride[operand])} * (loop.extent - 1);
    }
  }
  const int shift = remainder_shift(axis.step);
  return shift > 0 && reach < Index{1} << shift;
}

/// How far a loop moves a factor's elements, at least 1.
Index distance(const Contraction& problem, const Loop& loop, int operand) {
  __int128_t stride = loop.stride[operand];
  if (operand == of_b && problem.image) {
    stride += __int128_t{loop.stride[of_y]} * problem.image->y.stride +
              __int128_t{loop.stride[of_x]} * problem.image->x.stride;
  }
  return static_cast<Index>(std::clamp<__int128_t>(stride < 0 ? -stride : stride, 1, 1 << 30));
}

/// The loop of a nest along which the most elements lie close together.
struct Grain {
  static constexpr Index close = 16;

  Index elements = 1;
  int loop = -1;
  Index skip = 1;  ///< The iterations of the loops inside it.

  /// Of the loops with at most `most_skip` iterations inside them, among `window` iterations.
  Grain(const Contraction& problem, const Loops& loops, int operand, Index most_skip,
        Index window) {
    Index inside = 1;
    for (int i = loops.size() - 1; i >= 0 && inside <= most_skip; inside *= loops[i--].extent) {
      const Index near = std::min(
          {loops[i].extent, close / distance(problem, loops[i], operand), window / inside});
      if (near <= elements) continue;
      elements = near;
      loop = i;
      skip = inside;
    }
  }
};

}  // namespace

Index count_elements(const Contraction& problem, const TileKind& kind) {
  const Index each = divide_up(problem.k.iterations(), kind.element_cost);
  return saturated(__int128_t{count_outputs(problem)} * each);
}

TileCut cut_into_tiles(const Call& call, const Contraction& problem, const TileKind& kind,
                       TaskBytes task_bytes) {
  const Index m = problem.m.iterations();
  const Index n = problem.n.iterations();
  // Columns should be the output's nearer side, unless that wastes much of each tile.
  const auto padded = [&](Index rows, Index columns) {
    return round_up(rows, kind.row_unit) * round_up(columns, kind.column_unit);
  };
  const Index kept = padded(m, n);
  const Index turned = padded(n, m);
  const bool swap = !problem.image && (stores_by_rows(problem) ? turned - turned / 8 <= kept
                                                               : turned < kept - kept / 8);
  Cutter cutter(call, problem, kind, task_bytes);
  cutter.try_sides(swap ? n : m, swap ? m : n, swap);
  return cutter.best();
}

bool fits_sources(const Contraction& problem) {
  return !problem.image || (fits_sources(problem, problem.image->y, of_y) &&
                            fits_sources(problem, problem.image->x, of_x));
}

Factor arrange_factor(Contraction& problem, Contraction::Operand operand, const TileKind& kind) {
  Factor factor;
  if (operand == of_b && problem.image) {
    factor.image = true;
    factor.height = static_cast<std::uint32_t>(problem.image->y.extent);
    factor.width = static_cast<std::uint32_t>(problem.image->x.extent);
  }
  Loops own = problem.k;
  for (Loop& loop : own) loop = {loop.extent, {loop.stride[operand]}};
  own.merge();
  factor.even = !factor.image && own.size() <= 1;
  if (factor.even) {
    factor.advance = static_cast<std::uintptr_t>(own.innermost().stride[0]) *
                     static_cast<std::uintptr_t>(kind.depth * size_of(problem.dtype));
  }

  constexpr Index any = std::numeric_limits<Index>::max();
  Loops& lines = operand == of_a ? problem.m : problem.n;
  const Grain of_terms =
      factor.image ? Grain(problem, problem.k, operand, kind.most_skip, greater(kind.depth, 16))
                   : Grain(problem, own, of_a, operand == of_b ? kind.most_skip : 1,
                           greater(kind.depth, 16));
  const Grain of_lines(problem, lines, operand, 1, any);
  // Lines may come in any order, but the output's is worth more unless sums are long.
  const Grain of_any_lines(problem, lines, operand, any, any);
  if (of_any_lines.elements > 2 * greater(of_terms.elements, of_lines.elements) &&
      problem.k.iterations() > 4 * Grain::close) {
    std::rotate(lines.begin() + of_any_lines.loop, lines.begin() + of_any_lines.loop + 1,
                lines.end());
    return factor;
  }
  factor.by_terms = of_terms.elements > of_lines.elements || of_lines.elements == 1;
  if (factor.by_terms) factor.skip = static_cast<int>(of_terms.skip);
  return factor;
}

bool stores_by_rows(const Contraction& problem) {
  return std::abs(problem.m.innermost().stride[of_out]) <
         std::abs(problem.n.innermost().stride[of_out]);
}

}  // namespace ulpzero::detail
