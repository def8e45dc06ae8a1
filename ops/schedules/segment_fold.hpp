// Folds the rows of each segment, with no atomics, in about the same time whether the segments are
// even or one holds every row. The kernels are compiled once, for all operators that use them.
#pragma once

#include <cstddef>
#include <limits>

#include <ulpzero/ops/schedules/segment_folding.hpp>
#include <ulpzero/ops/schedules/segments.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct SegmentFoldProblem {
  DType dtype = DType::float32;  ///< Of the input and, unless `widens`, of the output.
  Folding folding = Folding::sum;
  /// A sum of integers is stored as int64, never `onto_old`. Otherwise it wraps in their type.
  bool widens = false;

  Segments segments = {};
  /// No segment is longer. A low bound saves launches and scratch.
  Index longest = std::numeric_limits<Index>::max();

  /// The row of entry i starts at in[in_origin + in_stride * (sources ? sources[i] : i)].
  Integers sources = {};
  const void* in = nullptr;
  Index in_origin = 0;
  Index in_stride = 0;
  /// A segment's result starts at out[out_origin + out_stride * key].
  void* out = nullptr;
  Index out_origin = 0;
  Index out_stride = 0;
  /// Over a row, which is not empty, with the strides of the input and then of the output. Sort
  /// and merge them first.
  Loops columns = {};

  /// The output's old value is joined with the total before that is rounded to the output's type,
  /// and a mean is (old + total) / (n + 1). It implies `keeps_empty`.
  bool onto_old = false;
  /// Nothing is written for an empty segment, which otherwise gives +0, NaN, or the greatest or
  /// least value of the type. Segments that are not dense imply it.
  bool keeps_empty = false;

  /// If an earlier kernel has raised this, no row is read and nothing is written.
  Alarm unless = {};
};

/// Goes over each column of each segment, in the order of the output's memory. The operands are the
/// column's offsets in the input and the output, as in `columns`, and the number of the segment.
inline Loops each_cell(Loops columns, const Segments& segments, Index out_stride) {
  columns.push({segments.count, {0, out_stride, 1}});
  columns.sort_by_stride(1);
  for (Loop& loop : columns) {  // The segments have found their place, and go by their keys.
    if (loop.stride[2] != 0) loop.stride[1] = 0;
  }
  columns.merge();
  return columns;
}

/// The bytes that `fold_segments` needs. The problem's pointers need not be set yet, and lowering
/// `longest` never raises the answer.
Index segment_fold_scratch(const Call& call, const SegmentFoldProblem& problem);

/// `scratch` is aligned to 64 bytes.
void fold_segments(const Call& call, const SegmentFoldProblem& problem, std::byte* scratch);

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
