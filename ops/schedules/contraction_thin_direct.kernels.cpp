// Contractions of few terms and few rows, which cost about what a copy does.
#include <cstddef>
#include <cstdlib>
#include <utility>

#include <ulpzero/ops/schedules/contraction_thin.hpp>
#include <ulpzero/ops/schedules/contraction_thin_direct_kernel.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

using enum Contraction::Operand;

/// Of an image's axis. Longer ones would leave few columns in each phase.
constexpr Index longest_step = 16;

Move move_of(const Loop& loop) {
  const auto of = [&](int operand) { return static_cast<int>(loop.stride[operand]); };
  return {of(of_a), of(of_b), of(of_out), of(of_bias), of(of_y), of(of_x)};
}

/// Makes n count positions along an axis, and step through b as it does.
TapAxis tap_axis(Contraction& problem, const ImageAxis& axis, int operand) {
  for (Loop& loop : problem.n) {
    loop.stride[operand] /= axis.step;
    loop.stride[of_b] += loop.stride[operand] * axis.stride;
  }
  const Index lift = axis.step == 1 ? 0 : divide_up(TapAxis::far / 2, axis.step);
  return {Divider(axis.step), static_cast<int>(axis.first + lift * axis.step),
          static_cast<int>(lift), static_cast<int>(axis.stride), static_cast<int>(axis.extent)};
}

template <class T, int rows, bool checked>
void run_items(const Call& call, Contraction problem) {
  using Kernel = DirectKernel<T, rows, checked>;
  using Shape = typename Kernel::bounds;
  Kernel kernel{
      {}, Results<T>(problem), static_cast<const T*>(problem.a), static_cast<const T*>(problem.b)};
  DirectProblem& p = kernel.p;
  if (checked) {
    p.y = tap_axis(problem, problem.image->y, of_y);
    p.x = tap_axis(problem, problem.image->x, of_x);
  }
  p.cuts = problem.cuts.data();
  p.batch = Walk<6>(problem.batch);
  p.n = Walk<6>(problem.n);
  p.items = Items(problem.n, Shape::slices);
  p.rows = problem.m.iterations();
  p.row = move_of(problem.m.innermost());
  p.column = move_of(problem.n.innermost());
  p.hop = p.items.line() < problem.n.innermost().extent ? p.column * p.items.line()
          : problem.n.size() > 1                        ? move_of(problem.n[problem.n.size() - 2])
                                                        : Move{};
  p.same_bias = problem.bias != nullptr && p.hop.bias == 0;
  const Index batches = problem.batch.iterations();
  const Index elements = batches * problem.n.iterations() * (p.rows + problem.k.iterations());
  for (int i = term_loops - 1; i >= 0; --i) {
    const Loop loop = problem.k.pop();
    p.term[i] = move_of(loop);
    p.terms[i] = static_cast<int>(loop.extent);
  }

  const auto groups = static_cast<int>(lesser<Index>(call.usual_groups(kernel_groups<Kernel>(call)),
                                                     divide_up(p.items.count(), lane_count)));
  const bool busy = batches * p.items.count() >= call.busy_groups() * lane_count;
  p.task_rows = busy ? shapes::direct_task_rows : rows;
  p.row_tasks = Divider(divide_up(p.rows, p.task_rows));
  p.item_tasks =
      Divider(divide_up(p.items.count(), groups * (lane_count / slice_width) * Shape::items));
  launch(call,
         {"direct", batches * p.row_tasks.divisor() * p.item_tasks.divisor(), groups, 0, elements,
          true},
         kernel);
}

/// Calls use(part) for parts of the problem in which n moves each coordinate by whole steps. A loop
/// that does not gives its phases to the batch.
template <class Use>
void for_phases(const Contraction& problem, const Use& use) {
  for (int i = 0; problem.image && i < problem.n.size(); ++i) {
    const Loop& loop = problem.n[i];
    const Image& image = *problem.image;
    const Index phases = loop.stride[of_y] % image.y.step != 0   ? image.y.step
                         : loop.stride[of_x] % image.x.step != 0 ? image.x.step
                                                                 : 1;
    if (phases == 1) continue;
    const auto split = [&](Index first, Index periods, Index phases_used) {
      if (periods * phases_used == 0) return;
      Loop outer{periods};
      for (int operand = 0; periods > 1 && operand < max_operands; ++operand)
        outer.stride[operand] = loop.stride[operand] * phases;
      Loop inner = loop;
      inner.extent = phases_used;
      Contraction part = part_of(problem, &Contraction::n, i, first, outer);
      part.batch.push(inner);
      for_phases(part, use);
    };
    split(0, loop.extent / phases, phases);
    return split(loop.extent / phases * phases, 1, loop.extent % phases);
  }
  use(problem);
}

/// Whether every Move that the kernel makes fits in an int, with room to spare.
bool moves_are_small(const Contraction& problem) {
  const Image image = problem.image.value_or(Image{});
  __int128_t reach = 0;
  const auto add_positions = [&](Index y, Index x, Index times) {
    reach += (__int128_t{std::abs(y)} * std::abs(image.y.stride) +
              __int128_t{std::abs(x)} * std::abs(image.x.stride)) *
             times;
  };
  const auto add = [&](const Loop& loop, Index times) {
    for (const Index stride : loop.stride) reach += __int128_t{std::abs(stride)} * times;
    add_positions(loop.stride[of_y], loop.stride[of_x], times);
  };
  add_positions(std::abs(image.y.first) + image.y.step, std::abs(image.x.first) + image.x.step, 1);
  for (const Loop& loop : problem.batch)
    add_positions(loop.stride[of_y], loop.stride[of_x], loop.extent);
  for (const Loop& loop : problem.k) add(loop, loop.extent);
  for (const Loop& loop : problem.m)
    add(loop, lesser<Index>(loop.extent, shapes::direct_task_rows));
  Loops n = problem.n;
  const Loop inner = n.pop();
  add(inner, shapes::most_direct_slices * lane_count);
  if (inner.extent <= Items::longest_line) add(n.pop(), shapes::most_direct_slices);
  return reach < TapAxis::far;
}

/// The problem in the order that suits the kernel. If the output is contiguous along a loop of the
/// batch, such as the groups of a depthwise layer with its channels last, that joins n.
Contraction arranged(const Contraction& given) {
  Contraction problem = widest_last(given);
  const auto stride = [](const Loops& loops) { return std::abs(loops.innermost().stride[of_out]); };
  const Loop group = problem.batch.innermost();
  if (problem.batch.size() > 0 && stride(problem.batch) < stride(problem.n) &&
      problem.n.size() < max_rank && (group.stride[of_y] | group.stride[of_x]) == 0) {
    problem.n.push(problem.batch.pop());
  }
  if (problem.k.innermost().stride[of_y] != 0) {
    std::swap(problem.image->y, problem.image->x);
    for (Loops* nest : {&problem.batch, &problem.n, &problem.k}) {
      for (Loop& loop : *nest) std::swap(loop.stride[of_y], loop.stride[of_x]);
    }
  }
  return problem;
}

/// Whether the terms step through a filter, and not through the image as a weight's gradient does.
bool has_taps(const Contraction& problem) {
  const auto area = [](const Loops& nest) {
    Index count = 1;
    for (const Loop& loop : nest)
      count *= (loop.stride[of_y] | loop.stride[of_x]) != 0 ? loop.extent : 1;
    return count;
  };
  return area(problem.k) <= area(problem.n);
}

bool can_run(const Contraction& problem) {
  const Loop inner = problem.n.innermost();
  if (problem.m.size() > 1 || problem.k.size() > term_loops ||
      problem.k.innermost().stride[of_y] != 0 ||
      count_chunks(problem) > (problem.image ? 1 << image_levels : 1) ||
      (inner.stride[of_a] != 0 && inner.extent > Items::longest_line)) {
    return false;
  }
  if (problem.image) {
    const auto is_small = [&](ImageAxis axis, int operand) {
      return std::exchange(axis.step, 1) <= longest_step && is_plain(problem, axis, operand);
    };
    if (!is_small(problem.image->y, of_y) || !is_small(problem.image->x, of_x) ||
        problem.batch.size() + 2 * problem.n.size() > max_rank) {
      return false;
    }
  }
  bool small = true;
  for_phases(problem, [&](const Contraction& part) { small = small && moves_are_small(part); });
  return small;
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
bool DirectForm<this_side>::suits(const Call& call, const Contraction& given) {
  using Limits = shapes::DirectLimits;
  const Contraction problem = arranged(given);
  const Index terms = problem.k.iterations();
  const Index columns = problem.n.iterations();
  // The staged form would copy each element of an image once for each tap.
  if (problem.image) {
    // That is still quicker than a few threads that wait for each of many terms.
    const bool starved =
        terms > Limits::streamed_terms &&
        8 * count_outputs(problem) < call.busy_groups() * (lane_count / slice_width);
    return !starved && columns >= Limits::image_columns && has_taps(problem) && can_run(problem);
  }
  // Each thread waits for its terms in turn, and needs many others to hide that.
  const bool streams = problem.n.innermost().stride[of_b] == 1 && terms <= Limits::streamed_terms &&
                       count_outputs(problem) / Limits::outputs_per_thread >=
                           call.busy_groups() * (lane_count / slice_width);
  return columns >= Limits::columns && (terms <= Limits::terms || streams) && can_run(problem);
}

template <>
void DirectForm<this_side>::run(const Call& call, const Contraction& problem,
                                std::byte* /*scratch*/) {
  for_phases(arranged(problem), [&](const Contraction& part) {
    with_floating(part.dtype, [&](auto type) {
      using T = TypeIn<decltype(type)>;
      if (part.m.size() == 0)
        return part.image ? run_items<T, 1, true>(call, part) : run_items<T, 1, false>(call, part);
      part.image ? run_items<T, 4, true>(call, part) : run_items<T, 4, false>(call, part);
    });
  });
}

}  // namespace ulpzero::detail
