#include <ulpzero/ops/index/index_plan.hpp>

#include <ulpzero/core/overlap.hpp>
#include <ulpzero/ops/checks.hpp>
#include <ulpzero/ops/index/plan_state.hpp>

namespace ulpzero {
namespace detail {
namespace {

/// Dense, with the axes in the order in which those of `indices` lie. What goes with the indices
/// usually lies in that order too, and an offset into the copy is then the number of its row.
ConstTensor dense_like(const ConstTensor& indices, DType dtype) {
  enum : int { given, dense, axis };
  ConstTensor copy(nullptr, dtype, indices.shape);
  if (indices.size() == 0) return copy;
  Loops loops;
  for (int i = 0; i < indices.rank(); ++i)
    loops.push({indices.shape[i], {indices.strides[i], 0, i}});
  loops.sort_by_stride(given);
  loops.number(dense);
  for (const Loop& loop : loops)
    copy.strides[static_cast<int>(loop.stride[axis])] = loop.stride[dense];
  return copy;
}

}  // namespace

PlanState::PlanState(Call& call, const ConstTensor& indices, Index length,
                     const std::optional<ConstTensor>& keys)
    : sorted_{dense_like(indices, length <= Index{1} << 31 ? DType::int32 : DType::int64), length},
      memory_(call) {
  if (indices.size() == 0) return;
  const auto allocate = [&](Index bytes) {
    return memory_.allocate(call, "ulpzero::IndexPlan", bytes);
  };
  on_side<PlanKernels>(call,
                       [&](auto kernels) { kernels.make(call, indices, keys, sorted_, allocate); });
  await_check(call, indices, -1, length);
}

const SortedIndices& PlanState::open(const Call& call, const IndexPlan& plan) {
  if (!plan.state_) {
    call.fail(ErrorKind::value, "the plan is empty: it was given no indices, or was moved from");
  }
  plan.state_->memory_.check(call);
  return plan.state_->sorted_;
}

}  // namespace detail

IndexPlan::IndexPlan(Executor exec, const ConstTensor& indices, std::int64_t length,
                     const IndexPlanOptions& options) {
  using namespace detail;  // NOLINT(google-build-using-namespace)
  Call call("IndexPlan", exec);
  check_indices(call, "indices", indices);
  if (length < 0 || length > max_size) {
    call.fail(ErrorKind::value, "length is ", length, " but must be between 0 and 2^60");
  }
  if (options.keys) {
    check_indices(call, "keys", *options.keys);
    check_shape(call, "keys", *options.keys, indices.shape);
  }
  state_ = std::make_shared<PlanState>(call, indices, length, options.keys);
}

Dims IndexPlan::shape() const { return state_ ? state_->sorted().copy.shape : Dims{0}; }

std::int64_t IndexPlan::length() const { return state_ ? state_->sorted().length : 0; }

std::int64_t IndexPlan::bytes() const { return state_ ? state_->bytes() : 0; }

}  // namespace ulpzero
