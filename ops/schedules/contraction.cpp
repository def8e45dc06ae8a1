#include <ulpzero/ops/schedules/contraction.hpp>

#include <cstddef>
#include <cstdlib>
#include <utility>

#include <ulpzero/ops/schedules/contraction_form.hpp>
#include <ulpzero/ops/schedules/contraction_planes.hpp>
#include <ulpzero/ops/schedules/contraction_thin.hpp>
#include <ulpzero/ops/schedules/contraction_tile.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {
namespace {

using enum Contraction::Operand;

template <class Problem, class F>
void for_loops(Problem& problem, const F& f) {
  for (auto* loops : {&problem.batch, &problem.m, &problem.n, &problem.k}) {
    for (auto& loop : *loops) f(loop);
  }
}

const void* moved(const void* data, Index elements, DType dtype) {
  return data == nullptr ? data : static_cast<const std::byte*>(data) + elements * size_of(dtype);
}

struct Range {
  __int128_t least;
  __int128_t most;
};

Range coordinates(const Contraction& problem, const ImageAxis& axis, int operand) {
  Range range{axis.first, axis.first};
  for_loops(problem, [&](const Loop& loop) {
    const __int128_t reach = __int128_t{loop.stride[operand]} * (loop.extent - 1);
    (reach < 0 ? range.least : range.most) += reach;
  });
  return range;
}

/// Leaves an axis to b's strides if every coordinate names a position, and says whether it did.
bool drop_axis(Contraction& problem, ImageAxis& axis, int operand) {
  const Range range = coordinates(problem, axis, operand);
  if (axis.step != 1 || range.least < 0 || range.most >= axis.extent) return false;
  problem.b = moved(problem.b, count_in_b(problem, axis, operand), problem.dtype);
  for_loops(problem, [&](Loop& loop) { loop.stride[operand] = 0; });
  axis = {};
  return true;
}

void simplify_image(Contraction& problem) {
  const bool no_y = drop_axis(problem, problem.image->y, of_y);
  const bool no_x = drop_axis(problem, problem.image->x, of_x);
  if (no_y && no_x) problem.image.reset();
}

/// Where an operand is the same for a loop of the batch, that loop is more rows or more columns.
void fold_batch(Contraction& problem) {
  Loops kept;
  for (const Loop& loop : problem.batch) {
    const bool same_b = (loop.stride[of_b] | loop.stride[of_y] | loop.stride[of_x]) == 0;
    Loops& other = same_b ? problem.m : loop.stride[of_a] == 0 ? problem.n : kept;
    (other.size() < max_rank ? other : kept).push(loop);
  }
  problem.batch = kept;
}

void simplify(Contraction& problem) {
  for_loops(problem, [&](Loop& loop) {
    if (problem.bias == nullptr) loop.stride[of_bias] = 0;
    if (!problem.image) loop.stride[of_y] = loop.stride[of_x] = 0;
  });
  if (problem.image) simplify_image(problem);
  fold_batch(problem);
  for (Loops* loops : {&problem.batch, &problem.m, &problem.n}) {
    loops->sort_by_stride(of_out);
    loops->merge();
  }
  problem.k.merge();
}

/// Calls use(form) with the first form that suits.
template <Side side, class Use>
void with_form(const Call& call, const Contraction& problem, const Use& use) {
  if (!StagedForm<side>::is_small(problem) && TiledForm<side>::suits(call, problem))
    return use(TiledForm<side>{});
  if (DirectForm<side>::suits(call, problem)) return use(DirectForm<side>{});
  if (!problem.cuts.empty()) return use(TiledForm<side>{});
  use(StagedForm<side>{});
}

/// Calls use(form, part, scratch bytes) for parts of the outputs whose scratch is within bounds.
template <Side side, class Use>
void for_parts(const Call& call, const Contraction& problem, const Use& use) {
  bool fits = false;
  with_form<side>(call, problem, [&](auto form) {
    const Index bytes = form.scratch_bytes(call, problem);
    fits = bytes <= contraction_scratch || count_outputs(problem) == 1;
    if (fits) use(form, problem, bytes);
  });
  if (fits) return;
  const auto longer =
      problem.m.iterations() > problem.n.iterations() ? &Contraction::m : &Contraction::n;
  const auto nest = problem.batch.size() > 0 ? &Contraction::batch : longer;
  Loop half = (problem.*nest)[0];
  const Index extent = half.extent;
  for (const Index first : {Index{0}, extent / 2}) {
    half.extent = first == 0 ? extent / 2 : extent - first;
    for_parts<side>(call, part_of(problem, nest, 0, first, half), use);
  }
}

template <Side side>
void contract_on(JoinKernels<side> kernels, Call& call, Contraction& problem) {
  Workspace* const shared = problem.workspace;
  const bool measuring = shared != nullptr && shared->measuring();
  if (problem.k.iterations() == 0) {
    if (measuring) return;
    problem.k = {};
    problem.image.reset();
    simplify(problem);
    return kernels.join(call, problem, nullptr, 0);
  }
  const std::optional<PlaneForm> planes = PlaneForm::plan(call, problem);
  Index most = planes ? planes->scratch_bytes(problem) : 0;
  if (!planes) {
    simplify(problem);
    for_parts<side>(call, problem, [&](auto /*form*/, const Contraction& /*part*/, Index bytes) {
      most = greater(most, bytes);
    });
  }
  if (measuring) {
    shared->rows_bytes = greater(shared->rows_bytes, most);
    return;
  }
  std::byte* const scratch = shared != nullptr ? shared->rows : call.lease(most);
  if (planes) return planes->run(call, problem, scratch);
  for_parts<side>(call, problem, [&](auto form, const Contraction& part, Index /*bytes*/) {
    form.run(call, part, scratch);
  });
}

}  // namespace

Contraction swapped(const Contraction& problem) {
  Contraction other = problem;
  std::swap(other.a, other.b);
  std::swap(other.m, other.n);
  for_loops(other, [](Loop& loop) { std::swap(loop.stride[of_a], loop.stride[of_b]); });
  return other;
}

Contraction part_of(Contraction problem, Loops Contraction::* nest, int place, Index first,
                    const Loop& instead) {
  const Loops loops = std::exchange(problem.*nest, {});
  for (int i = 0; i < loops.size(); ++i) (problem.*nest).push(i == place ? instead : loops[i]);
  const Index* const stride = loops[place].stride;
  const auto move = [&](const void* data, int operand) {
    return moved(data, first * stride[operand], problem.dtype);
  };
  problem.a = move(problem.a, of_a);
  problem.b = move(problem.b, of_b);
  problem.bias = move(problem.bias, of_bias);
  problem.out = const_cast<void*>(move(problem.out, of_out));
  if (problem.image) {
    problem.image->y.first += first * stride[of_y];
    problem.image->x.first += first * stride[of_x];
  }
  return problem;
}

Contraction into_totals(Contraction problem, void* totals) {
  Index inside = 1;
  for (Loops* loops : {&problem.n, &problem.m, &problem.batch}) {
    loops->number(of_out);
    for (Loop& loop : *loops) loop.stride[of_out] *= inside;
    inside *= loops->iterations();
  }
  problem.out = totals;
  problem.bias = nullptr;
  return problem;
}

bool is_plain(const Contraction& problem, const ImageAxis& axis, int operand) {
  // With room to spare for kernels that step a little past the end of a loop.
  constexpr Index small = Index{1} << 29;
  const Range range = coordinates(problem, axis, operand);
  const __int128_t reach = greater(-range.least, range.most) + (range.most - range.least);
  return axis.step == 1 && reach < small && axis.extent < small &&
         reach * std::abs(axis.stride) < small * small;
}

Index count_in_b(Contraction& problem, ImageAxis& axis, int operand) {
  const Index stride = std::exchange(axis.stride, 0);
  for_loops(problem, [&](Loop& loop) { loop.stride[of_b] += loop.stride[operand] * stride; });
  return axis.first * stride;
}

void contract(Call& call, Contraction problem) {
  if (count_outputs(problem) == 0) return;
  on_side<JoinKernels>(call, [&](auto kernels) { contract_on(kernels, call, problem); });
}

}  // namespace ulpzero::detail
