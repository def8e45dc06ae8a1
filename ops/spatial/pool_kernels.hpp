#pragma once

#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/spatial/pool_reach.hpp>

namespace ulpzero::detail {

/// Each element of `to` folds the elements of `from` that it reaches, in the same plane. The
/// tensors have rank 4, and none is empty.
struct PoolProblem {
  PoolAxis y;
  PoolAxis x;
  bool gradient = false;
  ConstTensor from;
  Tensor to;
  std::optional<ConstTensor> indices;  ///< One for each window. Only a gradient reads them.
  bool count_padding = false;          ///< In an average's divisor.
  Alarm alarm;  ///< The check of indices raises it, and a gradient then writes nothing.

  [[nodiscard]] Reach reach(const PoolAxis& axis) const {
    return gradient ? Reach::windows(axis) : Reach::elements(axis);
  }
  /// From a window to what its divisor counts.
  [[nodiscard]] Reach counted(const PoolAxis& axis) const {
    return count_padding ? Reach::padded_elements(axis) : Reach::elements(axis);
  }
};

enum class Pooled { max, average };

template <Side>
struct PoolKernels {
  static void forward(Call& call, const PoolProblem& problem, Pooled kind);
  /// That each index names an element of its window. The offsets of `to` are their positions.
  static void check(const Call& call, const PoolProblem& problem);
  static void gradient(const Call& call, const PoolProblem& problem, Pooled kind);
};

/// Hands long windows to the reductions, which share a row among many lanes, and returns whether it
/// did. A window is long from `whole` elements if it is the only one of its image, and otherwise
/// from `each` for every reduction that the call takes.
bool pool_as_rows(Call& call, const PoolProblem& problem, Pooled kind, Index whole, Index each);

/// How a PoolPlan's items are dealt out to lanes.
struct PoolRuns {
  int axis;
  int length;
  Index items;  ///< Along that axis.
  Index count;  ///< Of all runs.
};

/// The order in which a kernel goes through `to`, for lanes that take `width` planes at a time.
struct PoolPlan {
  /// The planes are numbered by two axes, of which `across` is the one that a lane's run along.
  enum Axis : int { other, across, y, x, axes };
  enum Operand : int { from, to, indices, operands };

  Index extent[axes];
  Index stride[operands][axes];
  Axis order[axes];  ///< Innermost first.

  /// An item is one place in `width` planes.
  [[nodiscard]] Index items(Axis axis, int width) const {
    return axis == across ? divide_up(extent[axis], width) : extent[axis];
  }
  /// Of up to `longest` items, along the innermost axis. If neighbouring lanes should take
  /// neighbouring items instead, along the outer of the planes' axes.
  [[nodiscard]] PoolRuns runs(const Call& call, int width, int longest, bool interleaved) const;

  /// Absent if there are too few planes, if 32 bits do not do within a plane, or, with `packed`, if
  /// a lane's planes are not next to each other.
  static std::optional<PoolPlan> across_planes(const PoolProblem& problem, int width, bool packed,
                                               bool aligned);
  /// The same along whichever axis has more planes, however few.
  static std::optional<PoolPlan> across_most_planes(const PoolProblem& problem, int width);
  /// For a width of 1.
  static PoolPlan plane_by_plane(const PoolProblem& problem);
};

/// A rectangle of places.
struct PoolPatch {
  Index rows;
  Index columns;

  /// The largest in `to` that has at most `places`, and reaches no more. Absent if there is none.
  static std::optional<PoolPatch> within(const PoolProblem& problem, Index places, Index widest);
};

}  // namespace ulpzero::detail
