// From a caller's offsets to the segments of a schedule.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ulpzero/ops/schedules/segment_fold.hpp>
#include <ulpzero/ops/segment/kernels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A caller's vector of int32 or int64, as kernels read it.
struct SignedVector {
  IndexArray elements;
  Index stride = 0;

  SignedVector() = default;
  explicit SignedVector(const ConstTensor& vector)
      : elements(index_array(vector)), stride(vector.size() > 1 ? vector.strides[0] : 1) {}

  ULPZERO_KERNEL Index operator[](Index i) const { return elements[i * stride]; }
  /// Those that are not negative read the same. The stride is left to the reader.
  [[nodiscard]] Integers as_unsigned() const { return {elements.data, elements.wide}; }
};

/// Schedules read contiguous offsets where they are. The check copies any others.
class Offsets {
 public:
  enum class Copy {
    if_strided,
    always,
    mirrored,  ///< For entries that have been flipped.
  };

  Offsets(const ConstTensor& offsets, Index entries, Copy copy = Copy::if_strided)
      : given_(offsets),
        count_(offsets.size() - 1),
        entries_(entries),
        copied_(copy != Copy::if_strided || given_.stride != 1),
        mirrored_(copy == Copy::mirrored) {}

  /// Of the copy.
  [[nodiscard]] Index bytes() const { return copied_ ? segments().starts.bytes(count_ + 1) : 0; }

  /// `memory` holds the copy, or will.
  [[nodiscard]] Segments segments(void* memory = nullptr) const {
    const Integers copy{memory, entries_ > Index{UINT32_MAX}};
    return Segments::between(copied_ ? copy : given_.as_unsigned(), count_, entries_);
  }

  /// Raises the alarm at each bad offset, and makes the copy.
  void check(const Call& call, const Alarm& alarm, void* memory) const;

 private:
  SignedVector given_;
  Index count_;
  Index entries_;
  bool copied_;
  bool mirrored_;
};

/// The sum of each segment. No alarm stops it yet.
inline SegmentFoldProblem sums_over(const Segments& segments, const SegmentOperands& operands) {
  return {.dtype = operands.dtype,
          .segments = segments,
          .in = operands.in,
          .in_stride = operands.in_stride,
          .out = operands.out,
          .out_stride = operands.out_stride,
          .columns = operands.columns};
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
