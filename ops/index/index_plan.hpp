// Indices that are checked and sorted once, for a program that uses them at every step.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

namespace detail {
class PlanState;
}

struct IndexPlanOptions {
  /// int32 or int64, of the shape of the indices. Each destination then sums its contributions in
  /// ascending order of key, and of position among equal keys. With keys that do not depend on how
  /// a mesh is numbered, neither do the sums.
  std::optional<ConstTensor> keys = {};
};

/// `take`, `take_gradient` and `index_add` accept a plan in place of its indices. They then neither
/// check, sort nor wait and, if it has no keys, give the bits that they give with the indices.
///
/// A plan never changes, and owns a copy of all that it needs. Copies of it share that memory, and
/// any threads and instances of its device may use it at once. The last copy frees the memory,
/// which waits for the work queued on the device. Kokkos::finalize frees it too, so a plan may
/// outlive Kokkos.
class ULPZERO_API IndexPlan {
 public:
  /// Stands for no indices, as a plan does once it is moved from. Operators refuse it.
  IndexPlan() = default;

  /// For an axis of this length. It throws as `take` does, and waits for its work.
  IndexPlan(Executor exec, const ConstTensor& indices, std::int64_t length,
            const IndexPlanOptions& options = {});

  /// Of the indices.
  [[nodiscard]] Dims shape() const;
  [[nodiscard]] std::int64_t length() const;
  /// The memory that it holds.
  [[nodiscard]] std::int64_t bytes() const;

 private:
  friend class detail::PlanState;
  std::shared_ptr<const detail::PlanState> state_;
};

}  // namespace ulpzero
