// How a scan is cut into tasks. From small to large, along a row:
//
//   tile    What one group holds.
//   step    The tiles of a train: the groups of a team that work on the same rows, one behind
//           another. Its other trains take other rows.
//   chunk   The steps of one task. Rows of several chunks are chained: see scan_chain.hpp.
//
// Each is a power of two long, and so a subtree of the sum tree, unless it ends the row.
#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/scan_problem.hpp>

namespace ulpzero::detail {

/// What the planner needs to know of a kernel.
struct ScanTraits {
  int slots;
  int pack;
  int sets;
  bool layered;
  bool any_span;
  bool in_registers;  ///< A chained chunk must be a single step.
  int groups;         ///< In the largest team.
  int in_bytes;
  int out_bytes;
  int total_bytes;
};

/// Where the totals of a chained scan are posted. Tier t has those of the aligned runs of radix^t
/// chunks. An entry holds a total for each row of a block, in words of 32 bits and a mark.
struct Board {
  static constexpr int log_radix = 3;
  static constexpr int radix = 1 << log_radix;
  static constexpr int line = 16;  ///< Words in a cache line. The first has the ticket counter.

  std::uint64_t* words;
  Index chunks;  ///< In each row.
  int levels;    ///< The bits in the number of a chunk.
  int width;     ///< Words from one block's entry to the next block's.
  Index pitch;   ///< Words from one entry of a block to its next.

  /// Where the tier of runs of 2^level chunks starts. Each leaves room for those above it.
  [[nodiscard]] ULPZERO_FN Index first_entry(int level) const {
    return chunks >> (level + log_radix - 1);
  }
  [[nodiscard]] Index size() const { return line + (first_entry(0) + chunks) * pitch; }
};

struct ScanGeometry {
  BandLayout band;
  Board board;
  Divider blocks;     ///< Teams' shares of the rows. A task is chunk * blocks + block.
  Index steps;        ///< In a chunk.
  int log_step;       ///< Of its length.
  int log_train;      ///< Of its groups.
  int log_sets;       ///< Bands that each group goes through side by side.
  int log_team_rows;  ///< Of the rows in a block, in one layer.
  int stack_width;    ///< Totals at each height of the stack in team scratch.
  bool chained;
  bool exclusive;
  Index round;  ///< The positions in the chunks of a row that all CPU threads take at once.
};

struct ScanPlan {
  /// Team scratch has the ticket in these bytes, then a tile's totals for each group, then a stack.
  static constexpr int ticket_bytes = 64;

  ScanGeometry geometry;
  Work work;
};

/// Whether the rows can move in packs of this many elements.
bool scans_in_packs(const ScanProblem& problem, int pack, int in_bytes, int out_bytes);

/// All but the address of the board.
ScanPlan plan_scan(const Call& call, const ScanProblem& problem, const ScanTraits& traits);

}  // namespace ulpzero::detail
