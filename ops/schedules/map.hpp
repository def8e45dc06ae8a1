// The schedule of work whose iterations are independent: run_map.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The body has `fetch(iteration, offsets)`, which only reads, and `commit(iteration, offsets,
/// fetched)`. A lane fetches a whole batch before it commits any of it, so its loads overlap.
/// A body whose lines are scattered in memory may add `send_for(offsets, count)`, to prefetch one.
template <class Body, int N, int batch>
struct MapKernel {
  using bounds = shapes::Map;
  static constexpr int per_lane = batch * shapes::Map::batches;
  static constexpr int hop = shapes::interleaved ? lane_count : 1;

  Body body;
  Walk<N> walk;
  Index iterations;
  Alarm unless;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * lane_count * per_lane;
      each_lane([&](int lane) { run(first + (shapes::interleaved ? lane : lane * per_lane)); });
    });
  }

 private:
  /// At the start of a short line, sends for a later one.
  ULPZERO_KERNEL void look_ahead(Index iteration, const Spot<N>& spot) const {
    constexpr Index longest = 256;
    if (spot.run != walk.line() || spot.run > longest) return;
    const Index later = iteration + shapes::Map::look_ahead * spot.run;
    if (later < iterations) body.send_for(walk.at(later).offset, static_cast<int>(spot.run));
  }

  ULPZERO_KERNEL void run(Index first) const {
    Spot<N> spot{};
    for (int done = 0; done < per_lane && first < iterations; done += batch, first += batch * hop) {
      // Past the end, the last iteration is fetched again: that keeps branches from between loads.
      Spot<N> spots[batch];
      Index numbers[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        numbers[i] = lesser(first + i * hop, iterations - 1);
        walk.advance(spot, hop, numbers[i]);
        spots[i] = spot;
        if constexpr (shapes::Map::look_ahead > 0 && requires { body.send_for(spot.offset, 0); })
          look_ahead(numbers[i], spot);
      }
      decltype(body.fetch(0, spot.offset)) fetched[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) fetched[i] = body.fetch(numbers[i], spots[i].offset);
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * hop < iterations) body.commit(numbers[i], spots[i].offset, fetched[i]);
      }
    }
  }
};

/// Runs `body` for each iteration of `loops`, with the offsets of their first N operands, unless an
/// earlier kernel has raised the alarm. A body whose `fetch` loops gains nothing from a batch.
template <int N, int batch = shapes::Map::batch, class Body>
void run_map(const Call& call, const char* phase, const Loops& loops, const Body& body,
             Alarm unless = {}) {
  using Kernel = MapKernel<Body, N, batch>;
  const Index iterations = loops.iterations();
  if (iterations == 0) return;
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(iterations, Index{groups} * lane_count * Kernel::per_lane);
  launch(call, {phase, tasks, groups, 0, iterations},
         Kernel{body, Walk<N>(loops), iterations, unless});
}

/// A single loop, with no operands.
inline Loops count_to(Index iterations) {
  Loops loops;
  loops.push({iterations});
  return loops;
}

/// Bytes that move in one access.
struct alignas(16) Block {
  std::uint32_t words[4];
};

/// If the first `data.size()` operands can all move in Blocks, recounts their innermost loop and
/// their strides in those and returns true. Other operands must stand still in that loop.
inline bool recount_in_blocks(Loops& loops, Index element_bytes,
                              std::initializer_list<const void*> data) {
  const Index per_block = static_cast<Index>(sizeof(Block)) / element_bytes;
  const int moved = static_cast<int>(data.size());
  const Loop inner = loops.innermost();
  if (inner.extent % per_block != 0) return false;
  for (int operand = 0; operand < max_operands; ++operand) {
    const bool fits = operand >= moved ? inner.stride[operand] == 0
                                       : is_aligned(data.begin()[operand], sizeof(Block)) &&
                                             loops.contiguous(operand, per_block);
    if (!fits) return false;
  }
  loops.pop();
  for (Loop& loop : loops) {
    for (int operand = 0; operand < moved; ++operand) loop.stride[operand] /= per_block;
  }
  Loop blocks = inner;
  blocks.extent /= per_block;
  loops.push(blocks);
  return true;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
