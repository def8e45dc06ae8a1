#pragma once

#include <ulpzero/backends/kept_memory.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/ops/schedules/segment_folding.hpp>
#include <ulpzero/ops/segment/sparse.hpp>

namespace ulpzero::detail {

/// How an input and an output line up along one axis, and across the others.
struct SegmentOperands {
  SegmentOperands(const ConstTensor& x, const Tensor& y, int axis);

  DType dtype;
  const void* in;
  void* out;
  Index in_stride;
  Index out_stride;
  Loops columns;  ///< With the strides of the input and then of the output.
};

/// That they are a vector of integers, and not an empty one.
void check_offsets(const Call& call, const ConstTensor& offsets);

/// Throws for the first offset into so many entries that the alarm found bad.
[[noreturn]] void refuse_offset(const Call& call, const ConstTensor& offsets, Index position,
                                Index entries);

/// These call `mark_alarm`, and leave the waiting to their caller.
template <Side>
struct SegmentKernels {
  static void reduce(Call& call, const ConstTensor& offsets, Index entries,
                     const SegmentOperands& operands, Folding what);
  /// With `reverse` the operands have been flipped, and the offsets not.
  static void scan(Call& call, const ConstTensor& offsets, Index entries,
                   const SegmentOperands& operands, bool exclusive, bool reverse);
  /// For when there is nothing to write.
  static void check_only(Call& call, const ConstTensor& offsets, Index entries);
};

/// What the copies of a CsrMatrix share.
struct CheckedMatrix {
  /// Throws unless this call can use the matrix.
  static const CheckedMatrix& open(const Call& call, const CsrMatrix& matrix);

  CheckedMatrix(const Call& call, const Csr& a, Index columns)
      : csr(a), width(columns), memory(call) {}

  Csr csr;  ///< With the caller's offsets, which only its construction may read.
  Index width;
  Index longest = 0;  ///< Of its rows.
  KeptMemory memory;  ///< The offsets, and where the tiles of `spmv` start.
};

/// An alarm's position is that of an offset or, counted on from the last of those, of a column.
template <Side>
struct SparseKernels {
  /// These three call `mark_alarm`, and leave the waiting to their caller.
  static void multiply(Call& call, const Csr& a, const ConstTensor& x, const Tensor& y);
  static void check_only(Call& call, const Csr& a, Index width);
  static void prepare(Call& call, CheckedMatrix& a);

  static void multiply(Call& call, const CheckedMatrix& a, const ConstTensor& x, const Tensor& y);
};

}  // namespace ulpzero::detail
