// An accumulation of single elements with no grouping, for a device of few threads. A thread takes
// some lines of the table, or a part of one, and goes through their indices in order. What has
// reached each destination waits on the thread's own *sheet* until they have all gone by.
#pragma once

#include <cstddef>
#include <optional>

#include <ulpzero/ops/index/kernels.hpp>

namespace ulpzero::detail {

struct Sheets {
  Loop along;   ///< The positions in a line.
  Loop lines;   ///< A sheet takes a few neighbours in this loop,
  Loops outer;  ///< at one place in these.
  Index sheet_lines = 1;
  Index part = 0;  ///< Of a line's destinations, on one sheet.
  Index parts = 1;
  bool across = false;  ///< Whether neighbouring lines are closer than neighbouring destinations.
  Index threads = 1;
  Index total_bytes = 0;
  bool ordered = false;  ///< Whether the fold rounds.

  /// Absent where grouping is quicker, as it always is on a GPU.
  static std::optional<Sheets> plan(const Call& call, const Accumulation& problem);

  [[nodiscard]] Index count() const {
    return outer.iterations() * divide_up(lines.extent, sheet_lines) * parts;
  }
  [[nodiscard]] Index scratch_bytes() const;

  /// An index outside the axis is left out.
  void fold(const Call& call, const Accumulation& problem, std::byte* scratch, Alarm unless) const;
};

}  // namespace ulpzero::detail
