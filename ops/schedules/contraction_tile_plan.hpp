// How the tiled form cuts a contraction, and reads its factors.
#pragma once

#include <cstdint>
#include <limits>

#include <ulpzero/backends/product_tables.hpp>
#include <ulpzero/ops/schedules/contraction_form.hpp>

namespace ulpzero::detail {

/// An item of work is one tile, for one run of chunks.
struct TileCut {
  int rows = 0;  ///< Of a tile.
  int columns = 0;
  int levels = 0;  ///< A run has 2^levels chunks.
  Index runs = 0;
  Index items = 0;
  Index tasks = 0;    ///< Each has memory of its own, and takes items in turn.
  bool swap = false;  ///< Whether it is of `swapped(problem)`.
  Index cost = std::numeric_limits<Index>::max();  ///< See TileKind.
};

/// The memory of one task.
using TaskBytes = Index (*)(int rows, int columns, int levels);

/// The size of the work, as `Work` counts it.
Index count_elements(const Contraction& problem, const TileKind& kind);

/// The quickest way with tiles of this kind.
TileCut cut_into_tiles(const Call& call, const Contraction& problem, const TileKind& kind,
                       TaskBytes task_bytes);

/// Under a step, a Source's coordinate is a position plus a remainder times 2 to this power.
inline int remainder_shift(Index step) { return 29 - log2_up(step); }

/// Whether the coordinates in the image, if there is one, fit a Source.
bool fits_sources(const Contraction& problem);

/// Says how best to read a or b. It may reorder the loops of that factor's lines.
Factor arrange_factor(Contraction& problem, Contraction::Operand operand, const TileKind& kind);

/// Whether the outputs of neighbouring rows are closer than those of neighbouring columns.
bool stores_by_rows(const Contraction& problem);

}  // namespace ulpzero::detail
