// Each row of weights gets its sum tree in scratch, down to whole blocks, as a heap: node 1 is the
// total, and node i is the sum of nodes 2i and 2i + 1. A draw works out the sums within its block.
#pragma once

#include <ulpzero/ops/schedules/map.hpp>
#include <ulpzero/ops/schedules/select_blocks.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using Sums = Lanes<double>;

/// A weight as a double, but NaN for a bad one. A sum of good ones is never NaN.
template <class T>
struct CheckedWeight {
  ULPZERO_KERNEL Sums operator()(const Lanes<Word<T>>& word) const {
    using V = Lanes<Compute<T>>;
    using Format = Ieee<Compute<T>>;
    const V weight = decode<T>(word);
    return convert<double>(
        select(weight >= V(0) && weight < V(Format::infinity), weight, V(Format::nan)));
  }
};

struct Trees {
  double* nodes;
  Index blocks;
  int depth;  ///< Of the blocks. Zeros make them up to a power of two.

  [[nodiscard]] ULPZERO_FN Index leaves() const { return Index{1} << depth; }
  /// A row's alarm is at its number times this, plus its first bad block, or a place after them.
  [[nodiscard]] ULPZERO_FN Index alarms() const { return blocks + 2; }
};

/// Makes the sums above each `block_length` nodes of the level that has `width`.
struct GrowTrees {
  enum Operand : int { in_trees, first_node };

  Trees trees;
  Index width;
  Alarm alarm;

  ULPZERO_KERNEL static int fetch(Index /*iteration*/, const Index* /*offset*/) { return 0; }

  ULPZERO_KERNEL void commit(Index iteration, const Index* offset, int /*fetched*/) const {
    double* const tree = trees.nodes + offset[in_trees];
    const Index first = offset[first_node];
    const Index written = width == trees.leaves() ? trees.blocks : width;
    double sums[block_length];
    ULPZERO_UNROLL
    for (int i = 0; i < block_length; ++i)
      sums[i] = first + i < written ? tree[width + first + i] : 0;
    for (Index i = greater(first, written); i < lesser(first + block_length, width); ++i) {
      tree[width + i] = 0;
    }
    ULPZERO_UNROLL
    for (int up = 1; up <= log_block_length; ++up) {
      ULPZERO_UNROLL
      for (int i = 0; i < block_length / 2; ++i) {
        if (i >= block_length >> up) continue;
        sums[i] = sums[2 * i] + sums[2 * i + 1];
        if (i < width >> up) tree[((width + first) >> up) + i] = sums[i];
      }
    }
    if (width > block_length || (sums[0] > 0 && sums[0] < Ieee<double>::infinity)) return;
    raise(alarm, iteration * trees.alarms() + fault(tree, sums[0]));
  }

  ULPZERO_KERNEL Index fault(const double* tree, double total) const {
    if (!is_nan(total)) return trees.blocks + (total > 0 ? 1 : 0);
    Index node = 1;
    while (node < trees.leaves()) node = 2 * node + (is_nan(tree[2 * node]) ? 0 : 1);
    return node - trees.leaves();
  }
};

/// Fills in the sums above the blocks, and raises the alarm for a total that cannot be used.
inline void grow_trees(const Call& call, const Trees& trees, Index rows, Alarm alarm) {
  for (Index width = trees.leaves();; width /= block_length) {
    Loops loops;
    loops.push({rows, {2 * trees.leaves(), 0}});
    loops.push({divide_up(width, block_length), {0, block_length}});
    run_map<2, 1>(call, "tree", loops, GrowTrees{trees, width, alarm});
    if (width <= block_length) return;
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
