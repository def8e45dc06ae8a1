// A band is the rows that one group reads from one tensor and writes to another, a tile at a time.
// It widens the tiles of tile.hpp in two ways, so that short rows in any nest still fill them:
//
// - Its rows are consecutive iterations of a walk, and need not be evenly spaced.
// - Where Shape::layered, the slots are dealt out to layers of 2^log_depth slots. The rows of a
//   layer lie a fixed distance after those of the layer before.
#pragma once

#include <ulpzero/core/walk.hpp>

namespace ulpzero::detail {

/// The operands of a band's walk. The last counts the iterations of the loop that layers share out.
enum BandOperand : int { band_input = 0, band_output = 1, band_counter = 2 };

struct BandLayout {
  static constexpr int max_log_slots = 5;

  Walk<3> walk;  ///< Over the rows of the first layer.
  Index rows;    ///< In that layer.
  Index length;
  Index step[2];  ///< Along a row. With packs it is 1 or -1.
  /// The bytes to a slot from the one before it, by the trailing zeros of its number.
  Index hop[2][max_log_slots];
  Index ahead;  ///< A tile sends for the one so many positions after it.
  int log_span;
  int log_depth;

  /// A bit for the first slot of each layer that a row has. The rows whose counter is below
  /// `fuller_rows` have one layer more than the others.
  unsigned layers;
  unsigned fuller_layers;
  Index fuller_rows;
  bool streams;  ///< See TileCover.
};

}  // namespace ulpzero::detail
