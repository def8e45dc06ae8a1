// Folds each aligned block of a row to one total, in a single reading: fold_blocks. A search that
// starts from those totals then needs few of the blocks.
#pragma once

#include <algorithm>
#include <cstdint>

#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/select_rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int block_length = shapes::Blocks::slots;
inline constexpr int log_block_length = log2_of<block_length>;

/// From a tile whose rows have `span` lanes to the totals of their blocks, one in each lane, by the
/// sum tree. Two lanes share out the blocks as they join, which takes one shuffle a slot in all.
template <class Fold, int span, int distance = 1, class V, int slots>
ULPZERO_KERNEL V fold_each_block(const V (&values)[slots]) {
  if constexpr (distance == lesser(span, block_length)) {
    return tree<Fold, slots>(values);
  } else {
    constexpr int gap = greater(block_length / span, 1);  // From a slot to the next block's.
    V halved[slots / 2];
    ULPZERO_UNROLL
    for (int k = 0; k < slots / 2; ++k) {
      const V& lower = values[k + k / gap * gap];
      const V& upper = values[k + k / gap * gap + gap];
      halved[k] = Fold::join(select_by_lane<distance>(upper, lower),
                             shuffle_xor<distance>(select_by_lane<distance>(lower, upper)));
    }
    return fold_each_block<Fold, span, 2 * distance>(halved);
  }
}

template <class Fold, class T, class Total, class Term>
struct BlocksKernel {
  using bounds = shapes::Blocks;
  enum Operand : int { in_source, in_totals, first_row, first_position, operands };

  Term term;
  const T* source;
  Total* totals;
  Index length;
  Index step[2];
  Index line_rows;
  Index row_stride[2];
  int log_span;
  int share;  ///< The tiles of a group.
  Index tiles;
  Walk<operands> walk;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * share;
      const Index end = lesser(first + share, tiles);
      Spot<operands> spot{};
      ULPZERO_KEEP_LOOP
      for (Index tile = first; tile < end; ++tile) {
        walk.advance(spot, 1, tile);
        if (log_span == log_lane_count) {
          fold<log_lane_count>(spot.offset);
        } else if (log_span == 0) {
          fold<0>(spot.offset);
        } else if constexpr (bounds::log_narrow_span != 0) {
          fold<bounds::log_narrow_span>(spot.offset);
        }
      }
    });
  }

 private:
  template <int log>
  ULPZERO_KERNEL void fold(const Index* offset) const {
    constexpr int span = 1 << log;
    const auto count =
        static_cast<int>(lesser<Index>(length - offset[first_position], span * block_length));
    const auto rows = static_cast<int>(lesser<Index>(line_rows - offset[first_row], lane_count));
    Lanes<Word<T>> words[block_length];
    load_tile<bounds>(words, source, offset[in_source], step[in_source], row_stride[in_source],
                      {log, count, rows});

    Lanes<typename Fold::Term> terms[block_length];
    ULPZERO_UNROLL
    for (int k = 0; k < block_length; ++k) terms[k] = term(words[k]);
    if (count < span * block_length) {
      const Lanes<int> covered = covered_slots<bounds>(lane_numbers() & (span - 1), count, log);
      ULPZERO_UNROLL
      for (int k = 0; k < block_length; ++k) {
        terms[k] = select(covered > k, terms[k], empty_term<Fold>());
      }
    }

    const Lanes<Word<Total>> folded[1] = {
        reinterpret<Word<Total>>(fold_each_block<Fold, span>(terms))};
    const int blocks = (count + block_length - 1) >> log_block_length;
    if constexpr (span <= block_length) {
      store_tile<TileShape<1, 1>>(folded, totals, offset[in_totals], step[in_totals],
                                  row_stride[in_totals], {log, blocks, rows});
    } else {
      // A slot held several blocks, and the low bits of a lane's number now name the slot.
      each_lane([&](int lane) {
        const int block = lane % block_length * (span / block_length) + lane / block_length;
        if (block >= blocks) return;
        totals[offset[in_totals] + block * step[in_totals]] =
            static_cast<Total>(lane_of(folded[0], lane));
      });
    }
  }
};

/// Writes the bits of each block's total of term(word). The operands of `rows` and of `along`, the
/// axis, are the source and the totals; a step of the totals is from block to block.
template <class Fold, class T, class Total, class Term>
void fold_blocks(const Call& call, const char* phase, const Loops& rows, const Loop& along,
                 const T* source, Total* totals, const Term& term) {
  using Kernel = BlocksKernel<Fold, T, Total, Term>;
  const Loop line = rows.innermost();
  int log_span = log_lane_count;
  if (reads_across(rows, along.stride[0])) {
    log_span = 0;
  } else if (line.extent > 1 && 2 * along.extent < lane_count * block_length) {
    log_span = along.extent <= block_length ? 0 : shapes::Blocks::log_narrow_span;
  }

  Loops tiles = in_tiles_of(rows, lane_count >> log_span, Kernel::first_row);
  const int width = block_length << log_span;
  if (along.extent > width) {
    tiles.push({divide_up(along.extent, width),
                {along.stride[0] * width, along.stride[1] * (1 << log_span), 0, width}});
  }
  tiles.sort_by_stride(Kernel::in_source);

  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const auto share = static_cast<int>(std::clamp<Index>(
      tiles.iterations() / (call.busy_groups() * call.tuning().waves), 1, shapes::Blocks::tiles));
  const Index tasks = divide_up(tiles.iterations(), groups * share);
  launch(call, {phase, tasks, groups, 0, rows.iterations() * along.extent},
         Kernel{term,
                source,
                totals,
                along.extent,
                {along.stride[0], along.stride[1]},
                line.extent,
                {line.stride[0], line.stride[1]},
                log_span,
                share,
                tiles.iterations(),
                Walk<Kernel::operands>(tiles)});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
