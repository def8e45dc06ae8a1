#include <ulpzero/ops/index/take.hpp>

#include <ulpzero/ops/broadcast.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/kernels.hpp>
#include <ulpzero/ops/index/plan_state.hpp>
#include <ulpzero/ops/schedules/copy.hpp>

namespace ulpzero {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)
using Old = Accumulation::Old;

/// A caller's indices, or a plan's.
struct Given {
  Given(const Call& call, const ConstTensor& tensor) : indices(tensor) {
    check_indices(call, "indices", tensor);
  }
  Given(const Call& call, const IndexPlan& plan)
      : sorted(&PlanState::open(call, plan)), indices(sorted->copy) {}

  /// That the table and what is taken from it suit the indices. Returns the axis.
  int check_shapes(const Call& call, const char* table_name, const ConstTensor& table,
                   const char* name, const ConstTensor& taken, int given_axis) const {
    const int axis = check_axis(call, given_axis, table_name, table.shape);
    const Dims shape = taken_shape(call, table.shape, indices.shape, axis);
    if (sorted != nullptr && table.shape[axis] != sorted->length) {
      call.fail(ErrorKind::value, "the plan is for an axis of length ", sorted->length,
                " but axis ", axis, " of ", table_name, " has length ", table.shape[axis]);
    }
    if (sorted != nullptr && taken.shape != shape) {
      call.fail(ErrorKind::value, "the plan is for indices of shape ", indices.shape, ", so ", name,
                " must have shape ", shape, " and not ", taken.shape);
    }
    check_shape(call, name, taken, shape);
    return axis;
  }

  /// Calls `move()` if there is anything to move, then waits for the check of the indices, if any.
  template <class Move>
  void run(Call& call, bool moves, int axis, Index length, const Move& move) const {
    if (moves) move();
    if (sorted == nullptr) (moves ? await_check : check_only)(call, indices, axis, length);
  }

  const SortedIndices* sorted = nullptr;
  const ConstTensor& indices;
};

void gather(Call& call, const Given& given, const Selection& selection, const ConstTensor& table,
            const Tensor& out) {
  on_side<TakeKernels>(call, [&](auto kernels) {
    const Alarm alarm = given.sorted != nullptr ? Alarm{} : kernels.check(call, selection);
    kernels.take(call, selection, table.data, out.data, alarm);
  });
}

template <class Indices>
void take_rows(Executor exec, const ConstTensor& table, const Indices& indices, const Tensor& out,
               int given_axis) {
  Call call("take", exec);
  check_input(call, "table", table);
  const Given given(call, indices);
  check_output(call, out, table.dtype, out.shape);
  const int axis = given.check_shapes(call, "table", table, "out", out, given_axis);
  check_apart(call, out, "table", table);
  check_apart(call, out, "indices", given.indices);
  given.run(call, table.size() > 0 && out.size() > 0, axis, table.shape[axis],
            [&] { gather(call, given, line_up(table, given.indices, out, axis), table, out); });
}

template <class Indices>
void sum_rows(Executor exec, const ConstTensor& source, const Indices& indices, const Tensor& out,
              int given_axis, Old old) {
  const bool gradient = old == Old::cleared;
  const char* const name = gradient ? "grad" : "source";
  Call call(gradient ? "take_gradient" : "index_add", exec);
  check_input(call, name, source);
  check_takes(call, name, source.dtype, gradient ? Takes::floating : Takes::numbers);
  const Given given(call, indices);
  check_output(call, out, source.dtype, out.shape);
  const int axis = given.check_shapes(call, "out", out, name, source, given_axis);
  check_apart(call, out, name, source);
  check_apart(call, out, "indices", given.indices);
  if (gradient && given.indices.size() == 0) return run_fill(call, out, 0);
  given.run(call, source.size() > 0 && out.size() > 0, axis, out.shape[axis], [&] {
    accumulate(call, {.selection = line_up(out, given.indices, source, axis),
                      .source = source.data,
                      .out = out,
                      .old = old,
                      .sorted = given.sorted});
  });
}

/// Repeats x and the indices along the axes where only the other has more than one element.
void broadcast_apart_from(const Call& call, int axis, ConstTensor& x, ConstTensor& indices) {
  const Dims shapes[] = {x.shape, indices.shape};
  bool fits = x.rank() == indices.rank();
  for (int i = 0; fits && i < x.rank(); ++i) {
    if (i == axis || x.shape[i] == indices.shape[i]) continue;
    ConstTensor& repeated = x.shape[i] == 1 ? x : indices;
    fits = repeated.shape[i] == 1;
    repeated.shape[i] = (x.shape[i] == 1 ? indices : x).shape[i];
    repeated.strides[i] = 0;
  }
  if (fits) return;
  call.fail(ErrorKind::value, "x has shape ", shapes[0], " and indices has shape ", shapes[1],
            ", but they must have one rank and broadcast along all but axis ", axis);
}

}  // namespace

void take(Executor exec, const ConstTensor& table, const ConstTensor& indices, const Tensor& out,
          const TakeOptions& options) {
  take_rows(exec, table, indices, out, options.axis);
}

void take(Executor exec, const ConstTensor& table, const IndexPlan& plan, const Tensor& out,
          const TakeOptions& options) {
  take_rows(exec, table, plan, out, options.axis);
}

void take_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& indices,
                   const Tensor& out, const TakeOptions& options) {
  sum_rows(exec, grad, indices, out, options.axis, Old::cleared);
}

void take_gradient(Executor exec, const ConstTensor& grad, const IndexPlan& plan, const Tensor& out,
                   const TakeOptions& options) {
  sum_rows(exec, grad, plan, out, options.axis, Old::cleared);
}

void index_add(Executor exec, const ConstTensor& source, const ConstTensor& indices,
               const Tensor& out, const TakeOptions& options) {
  sum_rows(exec, source, indices, out, options.axis, Old::joined);
}

void index_add(Executor exec, const ConstTensor& source, const IndexPlan& plan, const Tensor& out,
               const TakeOptions& options) {
  sum_rows(exec, source, plan, out, options.axis, Old::joined);
}

void take_along_axis(Executor exec, const ConstTensor& x, const ConstTensor& indices,
                     const Tensor& out, const TakeAlongOptions& options) {
  Call call("take_along_axis", exec);
  check_input(call, "x", x);
  const Given given(call, indices);
  const int axis = check_axis(call, options.axis, "x", x.shape);
  ConstTensor table = x;
  ConstTensor repeated = indices;
  broadcast_apart_from(call, axis, table, repeated);
  check_output(call, out, x.dtype, repeated.shape);
  check_apart(call, out, "x", x);
  check_apart(call, out, "indices", indices);
  given.run(call, x.size() > 0 && out.size() > 0, axis, x.shape[axis],
            [&] { gather(call, given, line_up_along(table, repeated, out, axis), table, out); });
}

}  // namespace ulpzero
