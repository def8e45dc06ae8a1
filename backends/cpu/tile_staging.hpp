// Copies between a tensor and a buffer whose layout is that of a tile's lanes.
#pragma once

#include <ulpzero/backends/cpu/team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// An element at a time.
template <bool loading, class Buffer, class Data>
struct Stager {
  Buffer* __restrict buffer;
  Data* __restrict data;

  ULPZERO_FN void move(Index in_buffer, Index in_data) const {
    if constexpr (loading) {
      buffer[in_buffer] = data[in_data];
    } else {
      data[in_data] = buffer[in_buffer];
    }
  }

  ULPZERO_FN void along(int count, Index step) const {
    for (int i = 0; i < count; ++i) move(i, i * step);
  }

  ULPZERO_FN void across(int count, Index step, int rows, Index row_stride) const {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count; ++i) {
      for (int row = 0; row < rows; ++row) move(i * lane_count + row, i * step + row * row_stride);
    }
  }

  template <int count>
  ULPZERO_FN void transpose() const {
    ULPZERO_KEEP_LOOP
    for (int row = 0; row < lane_count; ++row) {
      for (int i = 0; i < count; ++i) move(i * lane_count + row, row * count + i);
    }
  }
};

/// In the best way for the strides. It is compiled once for the unsigned integer of each size. With
/// a span of 1, a load may fill the lanes past the last row.
template <bool loading, class Buffer, class Data>
void stage(Buffer* buffer, Data* data, Index step, Index row_stride, int log_span, int count,
           int rows);

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
