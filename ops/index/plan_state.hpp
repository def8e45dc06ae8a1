#pragma once

#include <optional>

#include <ulpzero/backends/kept_memory.hpp>
#include <ulpzero/ops/index/index_plan.hpp>
#include <ulpzero/ops/index/kernels.hpp>

namespace ulpzero::detail {

/// What the copies of an IndexPlan share.
class PlanState {
 public:
  /// Of arguments that have been checked, but for the values of the indices.
  PlanState(Call& call, const ConstTensor& indices, Index length,
            const std::optional<ConstTensor>& keys);

  /// Throws unless this call can use the plan.
  static const SortedIndices& open(const Call& call, const IndexPlan& plan);

  [[nodiscard]] const SortedIndices& sorted() const { return sorted_; }
  [[nodiscard]] Index bytes() const { return memory_.bytes(); }

 private:
  SortedIndices sorted_;
  KeptMemory memory_;
};

}  // namespace ulpzero::detail
