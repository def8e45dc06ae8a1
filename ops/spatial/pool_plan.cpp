#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include <ulpzero/core/loops.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/spatial/pool_kernels.hpp>

namespace ulpzero::detail {
namespace {

using Axis = PoolPlan::Axis;

/// The image is the larger side, so the loops follow its strides.
int image_of(const PoolProblem& problem) {
  return problem.gradient ? PoolPlan::to : PoolPlan::from;
}

Loop loop_along(const PoolProblem& problem, int axis) {
  const auto stride = [axis](const ConstTensor& tensor) {
    return tensor.shape[axis] == 1 ? 0 : tensor.strides[axis];
  };
  return {
      problem.to.shape[axis],
      {stride(problem.from), stride(problem.to), problem.indices ? stride(*problem.indices) : 0}};
}

/// The two loops over the planes, the one with the shorter stride first.
std::pair<Loop, Loop> planes_of(const PoolProblem& problem) {
  Loops planes;
  for (const int axis : {0, 1}) planes.push(loop_along(problem, axis));
  planes.sort_by_stride(image_of(problem));
  planes.merge();
  const Loop inner = planes.pop();
  return {inner, planes.pop()};
}

PoolPlan make_plan(const PoolProblem& problem, const Loop& across, const Loop& other) {
  const Loop loops[] = {other, across, loop_along(problem, 2), loop_along(problem, 3)};
  PoolPlan plan{{}, {}, {PoolPlan::x, PoolPlan::y, PoolPlan::across, PoolPlan::other}};
  for (const Axis axis : plan.order) {
    plan.extent[axis] = loops[axis].extent;
    for (int n = 0; n < PoolPlan::operands; ++n) plan.stride[n][axis] = loops[axis].stride[n];
  }
  const auto distance = [&](Axis axis) {
    const Index stride = plan.stride[image_of(problem)][axis];
    return stride == 0 || plan.extent[axis] == 1 ? INT64_MAX : std::abs(stride);
  };
  std::sort(plan.order, plan.order + PoolPlan::axes,
            [&](Axis a, Axis b) { return distance(a) < distance(b); });
  return plan;
}

/// Calls test(tensor, its strides in the plan) for each tensor, and returns whether all passed.
template <class Test>
bool all_tensors(const PoolProblem& problem, const PoolPlan& plan, const Test& test) {
  return test(problem.from, plan.stride[PoolPlan::from]) &&
         test(problem.to, plan.stride[PoolPlan::to]) &&
         (!problem.indices || test(*problem.indices, plan.stride[PoolPlan::indices]));
}

bool is_narrow(const PoolProblem& problem, const PoolPlan& plan, int width) {
  const auto near = [&](const ConstTensor& tensor, const Index* stride) {
    return std::abs(stride[PoolPlan::y]) * tensor.shape[2] +
               std::abs(stride[PoolPlan::x]) * tensor.shape[3] +
               std::abs(stride[PoolPlan::across]) * width <
           INT32_MAX;
  };
  const auto fits = [&](const PoolAxis& axis, Index places) {
    return problem.reach(axis).is_narrow(places) && problem.counted(axis).is_narrow(axis.windows);
  };
  const Index planes = plan.extent[PoolPlan::across];
  return fits(problem.y, plan.extent[PoolPlan::y]) && fits(problem.x, plan.extent[PoolPlan::x]) &&
         problem.to.size() / planes * divide_up(planes, width) < INT32_MAX && planes < (1 << 30) &&
         greater(problem.y.image * problem.x.image, problem.y.size * problem.x.size) < INT32_MAX &&
         all_tensors(problem, plan, near);
}

bool in_packs(const PoolProblem& problem, const PoolPlan& plan, int width, bool aligned) {
  const Index multiple = aligned ? width : 1;
  const auto fits = [&](const ConstTensor& tensor, const Index* stride) {
    return stride[PoolPlan::across] == 1 &&
           (stride[PoolPlan::other] | stride[PoolPlan::y] | stride[PoolPlan::x]) % multiple == 0 &&
           is_aligned(tensor.data, multiple * size_of(tensor.dtype));
  };
  return plan.extent[PoolPlan::across] % width == 0 && all_tensors(problem, plan, fits);
}

/// The windows along one axis, in blocks of equal and evenly spaced ones.
class Blocks {
 public:
  explicit Blocks(const PoolAxis& axis)
      : axis_(axis),
        elements_(Reach::elements(axis)),
        even_(!axis.adaptive && axis.padding == 0 &&
              (axis.windows - 1) * axis.stride + axis.extent() <= axis.image) {}

  [[nodiscard]] Index count() const { return even_ ? 1 : axis_.windows; }

  /// Whether the windows are plain rows, of which no more is read than the image holds.
  [[nodiscard]] bool apart() const {
    return axis_.adaptive || (axis_.dilation == 1 && axis_.padding == 0 &&
                              (axis_.windows == 1 || axis_.stride >= axis_.size));
  }

  /// Adds a block's loops and offsets. `along` has the strides of the two tensors.
  void add(RowProblem& rows, Index block, const Loop& along, Index bytes) const {
    const Progression<Index> window = elements_.from(block);
    const Index step = along.stride[PoolPlan::from];
    const Index out_step = along.stride[PoolPlan::to];
    if (even_ && axis_.windows > 1)
      rows.kept.push({axis_.windows, {0, out_step, axis_.stride * step}});
    rows.reduced.push({window.count, {0, 0, step}});
    // A plan has no memory, and a null pointer allows no arithmetic.
    if (rows.out == nullptr || rows.in[0] == nullptr) return;
    rows.in[0] = static_cast<const char*>(rows.in[0]) + window.first * step * bytes;
    rows.out = static_cast<char*>(rows.out) + block * out_step * bytes;
  }

 private:
  PoolAxis axis_;
  Reacher<Index> elements_;
  bool even_;
};

}  // namespace

std::optional<PoolPlan> PoolPlan::across_planes(const PoolProblem& problem, int width, bool packed,
                                                bool aligned) {
  const auto [inner, outer] = planes_of(problem);
  for (const auto& [first, second] : {std::pair(inner, outer), std::pair(outer, inner)}) {
    if (first.extent < width) continue;
    const PoolPlan plan = make_plan(problem, first, second);
    if (packed && !in_packs(problem, plan, width, aligned)) continue;
    if (is_narrow(problem, plan, width)) return plan;
  }
  return std::nullopt;
}

std::optional<PoolPlan> PoolPlan::across_most_planes(const PoolProblem& problem, int width) {
  auto [inner, outer] = planes_of(problem);
  if (inner.extent < lesser<Index>(outer.extent, width)) std::swap(inner, outer);
  const PoolPlan plan = make_plan(problem, inner, outer);
  if (inner.extent == 1 || !is_narrow(problem, plan, width)) return std::nullopt;
  return plan;
}

std::optional<PoolPatch> PoolPatch::within(const PoolProblem& problem, Index places, Index widest) {
  const auto reached = [&](const PoolAxis& axis, Index count) {
    const Reach reach = problem.reach(axis);
    const Index span = divide_up((count - 1) * reach.scale + reach.high - reach.low, reach.divisor);
    return greater(lesser(span, reach.limit), count);
  };
  const auto fits = [&](Index rows, Index columns) {
    return reached(problem.y, rows) * reached(problem.x, columns) <= places;
  };
  const Index height = problem.to.shape[2];
  const Index width = problem.to.shape[3];
  // A patch of few rows would stage most of them again for the next.
  constexpr Index few = 4;
  Index columns = divide_up(width, divide_up(width, widest));
  while (columns > 1 && !fits(lesser(height, columns > few ? few : 1), columns))
    columns = divide_up(columns, 2);
  if (!fits(1, columns)) return std::nullopt;
  Index rows = lesser(height, places / columns);
  while (!fits(rows, columns)) rows -= divide_up(rows, 8);
  return PoolPatch{rows, columns};
}

PoolPlan PoolPlan::plane_by_plane(const PoolProblem& problem) {
  const auto [inner, outer] = planes_of(problem);
  return make_plan(problem, inner, outer);
}

PoolRuns PoolPlan::runs(const Call& call, int width, int longest, bool interleaved) const {
  Axis along = other;
  Index all = 1;
  for (const Axis axis : order) {
    const Index count = items(axis, width);
    if (count > 1 && (interleaved ? all > 1 && axis <= across : all == 1)) along = axis;
    all *= count;
  }
  const Index count = items(along, width);
  const Index lanes = call.busy_groups() * call.limits().lanes * call.tuning().waves;
  const Index most = call.runs_alone(all) ? longest : std::clamp<Index>(all / lanes, 1, longest);
  const Index length = divide_up(count, divide_up(count, most));
  return {along, static_cast<int>(length), count, all / count * divide_up(count, length)};
}

bool pool_as_rows(Call& call, const PoolProblem& problem, Pooled kind, Index whole, Index each) {
  const Blocks down(problem.y);
  const Blocks right(problem.x);
  if (problem.indices || !down.apart() || !right.apart()) return false;
  // The first bound holds for adaptive windows, and the second for those with gaps between them.
  const Index terms =
      lesser((problem.y.image / problem.y.windows) * (problem.x.image / problem.x.windows),
             problem.reach(problem.y).most() * problem.reach(problem.x).most());
  const Index blocks = down.count() * right.count();
  const bool only = problem.y.windows * problem.x.windows == 1;
  if (terms / blocks < (only ? whole : each)) return false;

  RowProblem planes;
  planes.dtype = problem.from.dtype;
  planes.in[0] = problem.from.data;
  planes.out = problem.to.data;
  planes.moved = 1U << row_input | 1U << row_output;
  for (const int axis : {0, 1}) {
    planes.kept.push(
        {problem.to.shape[axis], {0, problem.to.strides[axis], problem.from.strides[axis]}});
  }
  run_in_steps(call, 0, [&](Workspace& workspace) {
    for (Index block = 0; block < blocks; ++block) {
      RowProblem rows = planes;
      rows.workspace = &workspace;
      down.add(rows, block / right.count(), loop_along(problem, 2), size_of(rows.dtype));
      right.add(rows, block % right.count(), loop_along(problem, 3), size_of(rows.dtype));
      on_side<ReduceKernels>(call, [&](auto kernels) {
        kind == Pooled::max ? kernels.extreme(call, rows, Extreme::max)
                            : kernels.sum(call, rows, true);
      });
    }
  });
  return true;
}

}  // namespace ulpzero::detail
