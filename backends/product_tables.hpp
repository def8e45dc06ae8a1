// How a schedule tells a multiplier where the elements of a tile are. See products.hpp.
#pragma once

#include <cstdint>

#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// An element is at the sum of its line's address and its term's. It is a +0 instead unless the
/// sums of their coordinates are below the factor's height and width. All these sums wrap.
struct alignas(16) Source {
  /// As a y, this puts every element outside.
  static constexpr std::uint32_t outside = 1U << 31;

  std::uintptr_t address;
  std::uint32_t y;
  std::uint32_t x;
};

/// The offsets of a sum's place are those of its row plus those of its column.
struct alignas(16) Target {
  Index out;
  Index bias;
};

struct Factor {
  std::uint32_t height = 1;
  std::uint32_t width = 1;
  bool image = false;          ///< Whether any element may be outside.
  bool even = false;           ///< Whether it is no image, and its terms are evenly spaced.
  std::uintptr_t advance = 0;  ///< If so, the bytes from one stage to the next.
  bool by_terms = false;       ///< Whether neighbouring lanes should read terms rather than lines,
  int skip = 1;                ///< and those that are this far apart.

  [[nodiscard]] ULPZERO_FN bool has(const Source& line, const Source& term) const {
    return line.y + term.y < height && line.x + term.x < width;
  }
};

template <class Shape>
struct ProductTables {
  Source rows[Shape::rows];
  Source columns[Shape::columns];
  Source a_terms[Shape::page];
  Source b_terms[Shape::page];
  Target row_targets[Shape::rows];
  Target column_targets[Shape::columns];
};

/// The sizes of a kind of tile, and what the planner needs to estimate its time. Costs are counted
/// in FMAs of one multiprocessor or core at its peak.
struct TileKind {
  int rows;  ///< At most, and a multiple of `row_unit`.
  int columns;
  int row_unit;
  int column_unit;
  int teams;         ///< That fit a multiprocessor or a core.
  int line_cost;     ///< Of staging an element.
  int sum_cost;      ///< Of storing a sum.
  int wait_cost;     ///< The least that a term takes, however idle the multiprocessor.
  int launch_cost;   ///< Of the launch that joins runs.
  int total_cost;    ///< For each total that it reads.
  int element_cost;  ///< Of one of the elements that `Work` counts.
  int depth;         ///< Terms that are staged at a time.
  int shallow_sums;  ///< In a tile with no more terms than that, at most.
  int most_skip;     ///< See Factor::skip.
};

}  // namespace ulpzero::detail
