// Rows that fit a team's scratch are read once and written once. In between, the network sorts
// words that hold some bits of a key above the element's rank so far. No two are equal, so that is
// stable, and rounds from the lowest bits of the keys to the highest sort keys of any width:
//
//   first round    | digit          | position |
//   later rounds   | digit | rank   | position |
//   or             | digit          | rank     |
//
// The last is for long rows and wide keys, where it saves rounds. A memo then keeps the position
// for each rank.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <ulpzero/ops/schedules/sort_key.hpp>
#include <ulpzero/ops/schedules/sort_sweep.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class W>
struct ShortKernel {
  using bounds = shapes::Network::Teams<sizeof(W)>;
  using Words = Network::Words;
  /// The walk's last operand: the number of a tile's first row in its line of rows.
  static constexpr int first_row = SortRows::operands;

  Network network;
  SortKey<W> key_of;
  int key_bits;
  int position_bits;  ///< In the words of later rounds.
  int words_at;  ///< In scratch, after the keys and any memo. The values then take their place.
  SortSweep sweep[SortRows::operands];
  Walk<SortRows::operands + 1> tiles;
  Index rows_in_line;
  Alarm unless;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    const Spot<SortRows::operands + 1> spot = tiles.at(task);
    const auto rows = static_cast<int>(lesser<Index>(rows_in_line - spot.offset[first_row],
                                                     1 << (network.log_tile - network.log_row)));
    const auto part = [&](int operand) {
      return TilePart(network, sweep[operand], spot.offset[operand], rows);
    };
    auto* const keys = reinterpret_cast<W*>(team.scratch);
    auto* const words = reinterpret_cast<std::uint32_t*>(team.scratch + words_at);

    // Rows are padded with keys that stay at the end.
    const W last = key_of.last();
    if (network.length < 1 << network.log_row) {
      each_thread(team, [&](int thread, int threads) {
        for (int i = thread; i < network.size(); i += threads) keys[i] = last;
      });
      team.barrier();
    }
    part(SortRows::keys_in).stage(team, keys, last);
    sort_words(team, static_cast<int>(task % max_team_groups), keys, words);
    part(SortRows::keys_out).unstage(team, words, keys);

    const auto carry = [&](auto* values) {
      team.barrier();
      part(SortRows::values_in).stage(team, values, {});
      part(SortRows::values_out).unstage(team, words, values);
    };
    const int value_bytes = sweep[SortRows::values_in].line.width;
    if (value_bytes == 0) {
      part(SortRows::values_out).store_positions(team, words);
    } else if (value_bytes == 8) {
      carry(reinterpret_cast<std::uint64_t*>(team.scratch));
    } else {
      carry(reinterpret_cast<std::uint32_t*>(team.scratch));
    }
    team.barrier();
  }

 private:
  ULPZERO_KERNEL void sort_words(Team& team, int start, W* keys, std::uint32_t* words) const {
    const int log_row = network.log_row;
    const Words in_row((1U << log_row) - 1);
    const Words in_word((1U << position_bits) - 1);
    auto* const memo =
        position_bits < log_row ? reinterpret_cast<Network::Memo*>(keys + network.size()) : nullptr;
    ULPZERO_KEEP_LOOP
    for (int shift = 0; shift < key_bits;
         shift += 32 - log_row - (shift == 0 ? 0 : position_bits)) {
      network.sort(
          team, start, words, shift != 0, memo, [&](Network::Held& held, const Words& ranks) {
            if (shift == 0) {
              const Words column = Network::home(ranks);
              ULPZERO_UNROLL
              for (int k = 0; k < Network::slots; ++k) {
                const Words digit = convert<std::uint32_t>(key_of(pick_lanes(keys + k, column)));
                held[k] = (digit << log_row) | ((ranks + Words(k)) & in_row);
              }
              return;
            }
            ULPZERO_UNROLL
            for (int k = 0; k < Network::slots; ++k) {
              const Words rank = ranks + Words(k);
              const Words position = held[k] & in_row;
              const Lanes<W> key =
                  key_of(pick_lanes(keys, Network::home((rank & ~in_row) | position)));
              const Words digit = convert<std::uint32_t>(key >> shift);
              held[k] =
                  (((digit << log_row) | (rank & in_row)) << position_bits) | (held[k] & in_word);
            }
          });
      if (shift != 0 && memo != nullptr) network.recall(team, words, memo);
    }
  }
};

int least_log_tile(const SortRows& rows) {
  return greater(log2_up(rows.length), int{Network::log_batch});
}

/// Whether to leave the position out of later rounds' words saves a round.
bool takes_memo(const SortRows& rows) {
  const int log_row = log2_up(rows.length);
  const int later_bits = greater(8 * size_of(rows.dtype) - (32 - log_row), 0);
  return divide_up(later_bits, 32 - log_row) < divide_up(later_bits, 32 - 2 * log_row);
}

/// The bytes of scratch before the words.
int words_at(const SortRows& rows, const Network& network) {
  const int memo = takes_memo(rows) ? int{sizeof(Network::Memo)} : 0;
  return network.size() *
         greater(greater(4, size_of(rows.dtype)) + memo, rows.line[SortRows::values_in].width);
}

int scratch_for(const SortRows& rows, int log_tile) {
  const Network network(static_cast<int>(rows.length), log_tile);
  return words_at(rows, network) + 4 * network.size();
}

/// Takes out the loop whose rows share tiles: the densest that fills one, or else the longest.
Loop take_line(Loops& loops, Index rows_in_tile) {
  if (loops.size() == 0) return {};
  Loop* best = loops.end() - 1;
  for (Loop* loop = best; loop != loops.begin() && best->extent < rows_in_tile;) {
    if ((--loop)->extent > best->extent) best = loop;
  }
  std::rotate(best, best + 1, loops.end());
  return loops.pop();
}

template <class W>
void sort_short(const Call& call, const SortRows& rows) {
  using Kernel = ShortKernel<W>;
  const int log_row = log2_up(rows.length);
  Loops loops = rows.rows;
  const Loop line = take_line(loops, shapes::Network::tile >> log_row);
  // A tile grows while it has rows to take, and leaves every unit some work.
  int log_tile = least_log_tile(rows);
  while ((2 << log_tile) <= shapes::Network::tile && (line.extent << log_row) > (1 << log_tile) &&
         (rows.rows.iterations() >> (log_tile - log_row)) > call.limits().units &&
         scratch_for(rows, log_tile + 1) <= call.limits().team_scratch) {
    ++log_tile;
  }
  const Index rows_in_tile = lesser(Index{1} << (log_tile - log_row), line.extent);

  const Network network(static_cast<int>(rows.length), log_tile);
  Kernel kernel{.network = network,
                .key_of = SortKey<W>(rows.dtype, rows.descending),
                .key_bits = 8 * size_of(rows.dtype),
                .position_bits = takes_memo(rows) ? 0 : log_row,
                .words_at = words_at(rows, network),
                .sweep = {},
                .tiles = {},
                .rows_in_line = line.extent,
                .unless = rows.unless};
  Loop tiles{divide_up(line.extent, rows_in_tile)};
  tiles.stride[Kernel::first_row] = rows_in_tile;
  for (int operand = 0; operand < SortRows::operands; ++operand) {
    const Line& elements = rows.line[operand];
    const Index row_stride = line.stride[operand];
    kernel.sweep[operand] = {elements, row_stride,
                             row_stride != 0 && std::abs(row_stride) < std::abs(elements.step)};
    tiles.stride[operand] = row_stride * rows_in_tile;
  }
  loops.push(tiles);
  loops.sort_by_stride(SortRows::keys_in);
  kernel.tiles = Walk<SortRows::operands + 1>(loops);

  const auto groups = static_cast<int>(
      power_of_two_down(lesser(network.batches(), call.max_groups(kernel_groups<Kernel>(call)))));
  launch(call,
         {"sort_rows", loops.iterations(), groups, scratch_for(rows, log_tile),
          rows.rows.iterations() * rows.length},
         kernel);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
bool ShortSortKernels<this_side>::suits(const Call& call, const SortRows& rows) {
  return rows.length <= shapes::Network::longest &&
         scratch_for(rows, least_log_tile(rows)) <= call.limits().team_scratch;
}

template <>
void ShortSortKernels<this_side>::sort(const Call& call, const SortRows& rows) {
  (size_of(rows.dtype) == 8 ? sort_short<std::uint64_t> : sort_short<std::uint32_t>)(call, rows);
}

}  // namespace ulpzero::detail
