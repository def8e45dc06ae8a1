// How the chunks of a row, each with its own team, learn the totals of their left siblings within
// one launch.
//
// A team posts its chunk's total on the board. If that completes a run of Board::radix chunks, it
// posts the run's total too, and so on up. Any sibling is then the tree over at most radix / 2
// entries of one tier. No entry waits for another of its own tier, so waits do not add up along the
// row.
//
// Teams take their tasks from a ticket counter. One that waits is therefore waiting for teams that
// are already running, however few the device runs at once.
#pragma once

#include <cstdint>

#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/scan_plan.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// How many left siblings a block has: the set bits of its number.
ULPZERO_KERNEL int count_siblings(Index block) {
  int count = 0;
  for (; block != 0; block &= block - 1) ++count;  // Compilers make one instruction of this.
  return count;
}

/// The team's next task. `shared` is in its scratch.
ULPZERO_KERNEL Index draw_task(Team& team, const Board& board, Index* shared) {
  share_out(team, 1, [&](int /*i*/) { *shared = static_cast<Index>(take_ticket(board.words)); });
  team.barrier();
  return *shared;
}

/// One team's link in the chain.
template <class Fold>
class Link {
 public:
  using Total = typename Fold::Total;

  ULPZERO_KERNEL Link(const ScanGeometry& geometry, Index block, Index chunk, int rows)
      : geometry_(geometry), block_(block), chunk_(chunk), rows_(rows) {}

  /// Height 0 of `stack` has the chunk's total for each row, which the first group has written.
  /// Its siblings go above that, the largest first. Ends with a barrier.
  ULPZERO_KERNEL void look_back(Team& team, Total* stack) const {
    for (int level = 0;; level += Board::log_radix) {
      post_totals(team, stack, level);
      // A run is posted before larger siblings are awaited, or each would wait for the one before.
      const Index run = chunk_ >> level;
      const bool closes = (run & (Board::radix - 1)) == Board::radix - 1;
      gather(team, stack, level, closes ? Board::log_radix : geometry_.board.levels - level);
      team.barrier();
      if (!closes) return;
    }
  }

 private:
  static constexpr int words = sizeof(Total) / 4;
  static constexpr std::uint64_t mark = std::uint64_t{1} << 32;
  using Bits = Unsigned<sizeof(Total)>;

  /// For a row, the entry of run number `run` of 2^level chunks.
  [[nodiscard]] ULPZERO_KERNEL std::uint64_t* entry(int level, Index run, int row) const {
    const Board& board = geometry_.board;
    const Index number = board.first_entry(level) + run;
    return board.words + (Board::line + number * board.pitch + block_ * board.width + row * words);
  }

  [[nodiscard]] ULPZERO_KERNEL Total& sibling(Total* stack, int level, int row) const {
    return stack[(count_siblings(chunk_ >> level) << geometry_.log_team_rows) + row];
  }

  /// Posts the run of 2^level chunks that ends with this one.
  ULPZERO_KERNEL void post_totals(Team& team, Total* stack, int level) const {
    share_out(team, rows_, [&](int row) {
      Total total = stack[row];
      ULPZERO_KEEP_LOOP
      for (int below = 0; below < level; ++below) {
        total = Fold::join(sibling(stack, below, row), total);
      }
      const std::uint64_t bits = bit_cast<Bits>(total);
      for (int w = 0; w < words; ++w) {
        post(entry(level, chunk_ >> level, row) + w, mark | ((bits >> (32 * w)) & (mark - 1)));
      }
    });
  }

  /// Fetches the siblings at `count` levels from `first` on, all at once.
  ULPZERO_KERNEL void gather(Team& team, Total* stack, int first, int count) const {
    const int log_rows = geometry_.log_team_rows;
    share_out(team, count << log_rows, [&](int i) {
      const int level = first + (i >> log_rows);
      const int row = i & ((1 << log_rows) - 1);
      if (row >= rows_ || ((chunk_ >> level) & 1) == 0) return;
      const int spare = level % Board::log_radix;
      const Index run = ((chunk_ >> level) - 1) << spare;
      sibling(stack, level, row) = await(entry(level - spare, run, row), 1 << spare);
    });
  }

  /// The tree over `count` consecutive entries, once they have all been posted.
  ULPZERO_KERNEL Total await(const std::uint64_t* first, int count) const {
    constexpr int most = Board::radix / 2;
    for (;; give_way()) {
      std::uint64_t seen[most * words];
      ULPZERO_UNROLL
      for (int i = 0; i < most * words; ++i) {
        const std::uint64_t* const word = first + i / words * geometry_.board.pitch;
        seen[i] = i / words < count ? peek(word + i % words) : mark;
      }
      std::uint64_t marks = mark;
      Total totals[most];
      ULPZERO_UNROLL
      for (int i = 0; i < most; ++i) {
        const std::uint64_t low = seen[i * words];
        const std::uint64_t high = seen[(i + 1) * words - 1];
        marks &= low & high;
        const auto bits = static_cast<Bits>((high << 32) | (low & (mark - 1)));
        totals[i] = i < count ? bit_cast<Total>(bits) : Total{Fold::identity};
      }
      if (marks != 0) return tree<Fold, most>(totals);
    }
  }

  const ScanGeometry& geometry_;
  Index block_;
  Index chunk_;
  int rows_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
