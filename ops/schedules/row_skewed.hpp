// The first launch for rows whose contiguous axis is a reduced one but not the last, as in the full
// sum of a LayoutLeft View.
//
// Lanes lie along the contiguous axis, so that each reads its own stretch of the row, `length`
// positions after its neighbour's. Unless that is a multiple of the block, the tree's aligned
// blocks start at a different phase in each lane. So each lane pairs a value with its left or its
// right neighbour, as the phase says, and carries one value from tile to tile at each level. That
// costs one select for each join, and nothing is transposed.
#pragma once

#include <ulpzero/ops/schedules/row_kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program, class Shape>
struct SkewedKernel {
  using bounds = Shape;
  using Total = typename Program::Total;
  static constexpr int N = RowInputs<Program>::operands;
  static constexpr int slots = Shape::slots;
  /// One total is left for so many elements, which keeps the totals under 1% of the input.
  static constexpr int block = 128 * sizeof(Total) / sizeof(typename Program::Input);
  static constexpr int levels = log2_up(block);
  using Carries = Lanes<Total>[levels];

  Walk<N> kept;
  Walk<N> along;
  Index lane_stride[N];
  Index lane_extent;
  Index length;  ///< Of a lane's stretch.
  Index row_length;
  Index items;
  Divider blocks;
  Divider chunks;
  Divider heads;
  int block_sets;
  int chunk;
  Program program;
  RowInputs<Program> inputs;
  RowStep<Total> step;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index item = task * team.groups() + group;
      for_passes<0, Program::passes>([&](auto pass) {
        if (pass == step.first_pass) fold(team, item, pass);
      });
    });
  }

 private:
  /// Joins `count` totals, which start at position `phase`, into the aligned block that ends there.
  template <class Fold, int count, int level = 0>
  ULPZERO_KERNEL static Lanes<Total> join_skewed(Lanes<Total>* totals, Carries& carries,
                                                 const Lanes<int>& phase) {
    if constexpr (level == levels) {
      return totals[0];
    } else if constexpr (count > 1) {
      const auto odd = (phase & (1 << level)) != 0;
      Lanes<Total> left = carries[level];
      ULPZERO_UNROLL
      for (int i = 0; i < count / 2; ++i) {
        const Lanes<Total> right = totals[2 * i + 1];
        totals[i] = Fold::join(totals[2 * i], select(odd, left, right));
        left = right;
      }
      carries[level] = left;
      return join_skewed<Fold, count / 2, level + 1>(totals, carries, phase);
    } else {  // Above the tile, each lane has a binary counter of its own.
      const auto waits = (phase & ((2 << level) - slots)) == (1 << level) - slots;
      const Lanes<Total> left = carries[level];
      carries[level] = select(waits, totals[0], left);
      totals[0] = Fold::join(left, totals[0]);
      return join_skewed<Fold, 1, level + 1>(totals, carries, phase);
    }
  }

  template <int pass>
  ULPZERO_KERNEL void fold(Team& team, Index item, Pass<pass> tag) const {
    using Fold = typename Program::template Fold<pass>;
    const Divider::Result by_block = blocks.divide(lesser(item, items - 1));
    const Divider::Result by_chunk = chunks.divide(by_block.quotient);
    const Divider::Result by_head = heads.divide(by_chunk.quotient);
    const Spot<N> row = kept.at(by_head.quotient);
    const Index first_lane = by_block.remainder * block_sets * lane_count;
    const int lanes =
        static_cast<int>(lesser<Index>(lane_extent - first_lane, block_sets * lane_count));
    const int sets = Shape::sets == 1 ? 1 : (lanes + lane_count - 1) / lane_count;

    // Each lane makes the blocks that start in its `own` positions, and reads on to their end.
    const Index begin = by_chunk.remainder * chunk;
    const Index start = (by_head.remainder * lane_extent + first_lane) * length + begin;
    const int own = static_cast<int>(lesser<Index>(length - begin, chunk));
    const int skew = static_cast<int>(length % block);
    const int overrun = skew != 0 ? block - 1 : 0;
    const int reach = item < items ? own + overrun : 0;

    typename Program::Stats stats;
    for_passes<0, pass>([&](auto earlier) {
      stats[earlier] = Lanes<Total>(step.stats[earlier * step.rows + row.offset[row_number]]);
    });
    Total* const partials = step.partials_out + row.offset[row_number] * step.partial_row_stride;
    Carries carries[Shape::sets];
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) {
      for (Lanes<Total>& carry : carries[set]) carry = empty_total<Fold>();
    }

    Spot<N> spot{};
    int lap = 0;
    ULPZERO_KEEP_LOOP
    for (int done = 0; done < chunk + overrun; done += slots) {
      // Groups share nothing, but read side by side, and memory is fastest if they do so together.
      team.barrier();
      if (done >= reach) continue;
      // Past its own stretch a lane reads on in its neighbour's. The lanes are then still evenly
      // spaced, unless the tile has part of both, or the last lane's neighbour is under another
      // head.
      if (begin + done >= (lap + 1) * length) ++lap;
      const bool straddles = begin + done + slots > (lap + 1) * length;
      const bool wraps = straddles || lap > 0;
      const bool uneven = straddles || (lap > 0 && heads.divisor() > 1);
      const int inside = static_cast<int>(lesser<Index>(lane_extent - first_lane - lap, lanes));
      along.advance(spot, slots, start + done);
      ULPZERO_IN_REGISTERS
      for (int set = 0; set < sets; ++set) {
        const Index set_start = start + set * lane_count * length;
        const int rows = lanes - set * lane_count;
        const auto position = [&](int lane) { return set_start + lane * length + done; };

        typename Program::Item items_read[slots];
        inputs.template read<pass>(
            items_read, program, stats, [&](auto& words, const auto* data, int operand) {
              const Index stride = lane_stride[operand];
              const Index origin = row.offset[operand] + set * lane_count * stride;
              const TileCover even{0, slots, inside - set * lane_count};
              if (uneven) [[unlikely]] {
                gather_tile<Shape>(words, data, [&](int lane, int k) {
                  if (lane >= rows || position(lane) + k >= row_length) return nowhere;
                  return row.offset[operand] + along.at(position(lane) + k).offset[operand];
                });
              } else if (spot.run < slots) [[unlikely]] {
                load_tile<Shape>(words, data, origin,
                                 RaggedRow<N>{along, operand, start + done, spot}, stride, even);
              } else {
                load_tile<Shape>(words, data, origin + spot.offset[operand], along.step(operand),
                                 stride, even);
              }
            });

        Lanes<Total> totals[slots];
        const Lanes<Index> positions = convert<Index>(lane_numbers()) * length + position(0);
        ULPZERO_UNROLL
        for (int k = 0; k < slots; ++k) {
          totals[k] = lift<Fold>(program.term(tag, items_read[k], stats), positions + k);
        }
        if (wraps) {
          ULPZERO_UNROLL
          for (int k = 0; k < slots; ++k) {
            totals[k] = select(positions < row_length - k, totals[k], empty_total<Fold>());
          }
        }

        const int first_phase = static_cast<int>(position(0) % block);
        const Lanes<int> phase = (lane_numbers() * skew + first_phase) & (block - 1);
        const Lanes<Total> total = join_skewed<Fold, slots>(totals, carries[set], phase);
        if constexpr (!shapes::interleaved) {
          if (!any(phase >= block - slots)) continue;
        }
        each_lane([&](int lane) {
          const int into_block = lane_of(phase, lane);
          const int block_start = done - into_block;
          if (into_block >= block - slots && block_start >= 0 && block_start < own && lane < rows) {
            partials[position(lane) / block] = lane_of(total, lane);
          }
        });
      }
    }
  }
};

template <class Program, class Shape>
void launch_skewed(const Call& call, const RowProblem& problem, const RowPlan& plan,
                   const SkewedCut& cut, const Program& program,
                   const RowStep<typename Program::Total>& step) {
  using Kernel = SkewedKernel<Program, Shape>;
  Kernel kernel{.kept = Walk<Kernel::N>(plan.kept),
                .along = Walk<Kernel::N>(plan.first.along),
                .lane_stride = {},
                .lane_extent = cut.lanes.extent,
                .length = cut.length,
                .row_length = plan.first.along.iterations(),
                .items = plan.kept.iterations() * cut.heads * cut.chunks * cut.blocks,
                .blocks = Divider(cut.blocks),
                .chunks = Divider(cut.chunks),
                .heads = Divider(cut.heads),
                .block_sets = cut.block_sets,
                .chunk = cut.chunk,
                .program = program,
                .inputs = RowInputs<Program>(problem),
                .step = step};
  for (int i = 0; i < Kernel::N; ++i) kernel.lane_stride[i] = cut.lanes.stride[i];
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  launch(call, {"skewed", divide_up(kernel.items, groups), groups, 0, plan.elements}, kernel);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
