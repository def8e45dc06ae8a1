#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include <ulpzero/ops/index/scatter.hpp>
#include <ulpzero/ops/index/selection.hpp>
#include <ulpzero/ops/schedules/segment_folding.hpp>

namespace ulpzero::detail {

// In all of these there is at least one index.

template <Side>
struct TakeKernels {
  /// Marks the alarm and returns it, and leaves the waiting to the caller.
  static Alarm check(Call& call, const Selection& selection, Alarm alarm);
  static Alarm check(Call& call, const Selection& selection) {
    return check(call, selection, call.arm_alarm());
  }
  /// The indices have been checked, or are being checked by whatever raises `unless`.
  static void take(const Call& call, const Selection& selection, const void* table, void* out,
                   Alarm unless);
};

/// The arrays of an IndexPlan.
struct SortedIndices {
  /// A dense copy with none negative, whose axes lie in memory in the order of the caller's.
  ConstTensor copy;
  Index length = 0;
  // Segments of offsets into that copy. See ops/schedules/segments.hpp.
  bool wide = false;
  void* order = nullptr;
  void* starts = nullptr;
  void* keys = nullptr;
  bool keyed = false;
  Index longest = 0;
};

/// Folds the rows of `source` that have the same destination in `out`.
struct Accumulation {
  enum class Old {
    cleared,   ///< A destination that no index names becomes +0.
    replaced,  ///< It is left alone.
    joined,    ///< The same, and the old values of the others take part.
  };

  Selection selection;
  const void* source;
  Tensor out;
  Old old;
  ScatterReduction reduce = ScatterReduction::sum;
  /// A plan, whose copy the selection is over. Nothing is then checked or sorted.
  const SortedIndices* sorted = nullptr;
  bool drops = false;  ///< Whether an index outside the axis is left out, and is no error.

  [[nodiscard]] Folding folding() const {
    constexpr Folding foldings[] = {Folding::sum, Folding::mean, Folding::min, Folding::max};
    return foldings[static_cast<int>(reduce)];
  }
};

template <Side>
struct ScatterKernels {
  static Index scratch_bytes(const Call& call, const Accumulation& problem);
  /// If this checks the indices it raises and marks `alarm`. Either way it heeds it.
  static void accumulate(Call& call, const Accumulation& problem, std::byte* scratch, Alarm alarm);
  /// Leases, arms the alarm and marks it.
  static void scatter(Call& call, const Selection& selection, const void* source, void* out);
};

/// Leases the scratch and, unless there is a plan, arms the alarm and marks it.
inline void accumulate(Call& call, const Accumulation& problem) {
  on_side<ScatterKernels>(call, [&](auto kernels) {
    std::byte* const scratch = call.lease(kernels.scratch_bytes(call, problem));
    kernels.accumulate(call, problem, scratch, problem.sorted ? Alarm{} : call.arm_alarm());
  });
}

template <Side>
struct PlanKernels {
  /// `sorted` has its length, and the type, shape and strides of its copy. This fills in the rest,
  /// in memory from one call of `allocate`. It arms the alarm and marks it, and waits for its work.
  static void make(Call& call, const ConstTensor& indices, const std::optional<ConstTensor>& keys,
                   SortedIndices& sorted, const std::function<std::byte*(Index)>& allocate);
};

}  // namespace ulpzero::detail
