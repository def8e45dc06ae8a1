#include <ulpzero/backends/cpu/tile_staging.hpp>

#include <cstdint>

#include <ulpzero/backends/cpu/moves.hpp>
#include <ulpzero/backends/cpu/transpose.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Short rows lie close together, and so do those that the group will take next.
constexpr Index rows_ahead = 4 * lane_count;

/// `count` contiguous elements of each row, at most `most`.
template <int most, class T>
ULPZERO_FN void turn(T* buffer, const T* data, Index row_stride, int count) {
  Square<Word<T>> square;
  ULPZERO_UNROLL
  for (int row = 0; row < lane_count; ++row) {
    const T* const from = data + row * row_stride;
    if (row * most % 16 == 0 || most >= 8) prefetch(from, rows_ahead * row_stride, 1);
    square[row] = masked_moves ? load_first_lanes(from, count) : load_lanes(from);
  }
  transpose(square);
  ULPZERO_UNROLL
  for (int i = 0; i < most; ++i) {
    if (2 * i <= most || i < count) store_lanes(buffer + i * lane_count, square[i]);
  }
}

template <int most, class T>
ULPZERO_FN void turn(const T* buffer, T* data, Index row_stride, int count) {
  Square<Word<T>> square;
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i)
    square[i] = load_lanes(buffer + lesser(i % most, count - 1) * lane_count);
  transpose(square);
  ULPZERO_UNROLL
  for (int row = 0; row < lane_count; ++row) {
    T* const to = data + row * row_stride;
    if (row * most % 16 == 0 || most >= 8) prefetch(to, rows_ahead * row_stride, 1);
    masked_moves ? store_first_lanes(to, square[row], count) : store_lanes(to, square[row]);
  }
}

/// Moves what registers can of a full set of contiguous rows, and returns how much that is.
template <class Buffer, class Data>
ULPZERO_FN int turn_rows(Buffer* buffer, Data* data, Index row_stride, int count) {
  constexpr int most = masked_moves ? lane_count / 2 : lane_count;
  int done = 0;
  ULPZERO_KEEP_LOOP
  for (; count - done >= (masked_moves ? most / 2 + 1 : most); done += most)
    turn<most>(buffer + done * lane_count, data + done, row_stride, lesser(count - done, most));
  if constexpr (masked_moves) {
    const int left = count - done;
    if (left > 2) turn<4>(buffer + done * lane_count, data + done, row_stride, left);
    if (left == 2) turn<2>(buffer + done * lane_count, data + done, row_stride, left);
    if (left != 1) return count;
  }
  return done;
}

/// `count` consecutive elements, at most a register's worth.
template <class T>
ULPZERO_FN void move_lanes(T* buffer, const T* data, int count) {
  store_lanes(buffer, load_first_lanes(data, count));
}

template <class T>
ULPZERO_FN void move_lanes(const T* buffer, T* data, int count) {
  store_first_lanes(data, load_lanes(buffer), count);
}

}  // namespace

// Small constant strides are spelled out because the compiler turns them into shuffles.
template <bool loading, class Buffer, class Data>
void stage(Buffer* buffer, Data* data, Index step, Index row_stride, int log_span, int count,
           int rows) {
  using Elements = Stager<loading, Buffer, Data>;
  const Elements elements{buffer, data};
  if (log_span != 0) {
    if (loading && step == 2) return elements.along(count, 2);
    if (loading && step == 3) return elements.along(count, 3);
    return step == 1 ? elements.along(count, 1) : elements.along(count, step);
  }
  if constexpr (loading) {
    if (row_stride == 0) {
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < count; ++i)
        store_lanes(buffer + i * lane_count, Simd<Word<Buffer>>(data[i * step]));
      return;
    }
  }
  rows = lesser(rows, lane_count);
  if (row_stride == 1 && rows > 0 && (masked_moves || rows == lane_count)) {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count; ++i) move_lanes(buffer + i * lane_count, data + i * step, rows);
    return;
  }
  if (rows < lane_count) return elements.across(count, step, rows, row_stride);
  if (!masked_moves && step == 1 && row_stride == count) {
    if (count == 2) return elements.template transpose<2>();
    if (count == 3) return elements.template transpose<3>();
    if (count == 4) return elements.template transpose<4>();
  }
  const int done = step == 1 ? turn_rows(buffer, data, row_stride, count) : 0;
  if (done == count) return;
  Elements{buffer + done * lane_count, data + done}.across(count - done, step, lane_count,
                                                           row_stride);
}

#define ULPZERO_STAGE(T)                                                \
  template void stage<true>(T*, const T*, Index, Index, int, int, int); \
  template void stage<false>(const T*, T*, Index, Index, int, int, int);
ULPZERO_STAGE(std::uint8_t)
ULPZERO_STAGE(std::uint16_t)
ULPZERO_STAGE(std::uint32_t)
ULPZERO_STAGE(std::uint64_t)

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
