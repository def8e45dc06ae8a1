#include <ulpzero/backends/cpu/tile_staging.hpp>

#include <cstdint>
#include <cstdlib>

#include <ulpzero/backends/cpu/moves.hpp>
#include <ulpzero/backends/cpu/packed_rows.hpp>
#include <ulpzero/backends/cpu/transpose.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

constexpr Index steps_ahead = 24;

/// Contiguous rows, to be turned into lanes or back.
template <class T>
struct Rows {
  T* data;
  Index stride;
  int count;

  /// Past the last row, that again.
  template <bool all>
  [[nodiscard]] ULPZERO_FN T* at(int row) const {
    return data + (all ? row : lesser(row, count - 1)) * stride;
  }
  /// After short rows the group takes those that follow, and after a piece of long ones the next.
  [[nodiscard]] ULPZERO_FN Index ahead() const {
    constexpr Index near = 512 / sizeof(T);
    return std::abs(stride) <= near ? 4 * lane_count * stride : near / 2;
  }
};

/// `count` elements of each row, at most `most`.
template <int most, bool all, class T>
ULPZERO_FN void turn(T* buffer, const Rows<const T>& rows, int count) {
  Square<Word<T>> square;
  ULPZERO_UNROLL
  for (int row = 0; row < lane_count; ++row) {
    const T* const from = rows.template at<all>(row);
    if (most >= 8 || row * most % 16 == 0) prefetch(from, rows.ahead(), 1);
    square[row] = masked_moves ? load_first_lanes(from, count) : load_lanes(from);
  }
  transpose(square);
  ULPZERO_UNROLL
  for (int i = 0; i < most; ++i) {
    if (2 * i <= most || i < count) store_lanes(buffer + i * lane_count, square[i]);
  }
}

template <int most, bool all, class T>
ULPZERO_FN void turn(const T* buffer, const Rows<T>& rows, int count) {
  Square<Word<T>> square;
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i)
    square[i] = load_lanes(buffer + lesser(i % most, count - 1) * lane_count);
  transpose(square);
  ULPZERO_UNROLL
  for (int row = 0; row < lane_count; ++row) {
    if (!all && row >= rows.count) break;
    T* const to = rows.template at<true>(row);
    if (most >= 8 || row * most % 16 == 0) prefetch(to, rows.ahead(), 1);
    masked_moves ? store_first_lanes(to, square[row], count) : store_lanes(to, square[row]);
  }
}

/// Moves what registers can of `count` elements of each row, and returns how many that is. With
/// `all`, there is a row for each lane.
template <bool all, class Buffer, class Data>
ULPZERO_FN int turn_rows(Buffer* buffer, Rows<Data> rows, int count) {
  int left = count;
  ULPZERO_KEEP_LOOP
  while (left >= (masked_moves ? lane_count / 2 + 1 : lane_count)) {
    const int now = lesser(left, lane_count);
    turn<lane_count, all>(buffer, rows, now);
    buffer += now * lane_count;
    rows.data += now;
    left -= now;
  }
  if constexpr (masked_moves) {
    if (left > 4) {
      turn<8, all>(buffer, rows, left);
    } else if (all && left > 2) {
      turn<4, true>(buffer, rows, left);
    } else if (all && left == 2) {
      turn<2, true>(buffer, rows, left);
    } else {
      return count - left;
    }
    return count;
  }
  return count - left;
}

template <int count, bool loading, class Buffer, class Data>
ULPZERO_FN void turn_packed(const Stager<loading, Buffer, Data>& elements) {
  if constexpr (!masked_moves) {
    elements.template transpose<count>();
  } else {
    Simd<Word<Buffer>> slots[count];
    if constexpr (loading) {
      load_packed<count>(slots, elements.data);
      for (int k = 0; k < count; ++k) store_lanes(elements.buffer + k * lane_count, slots[k]);
    } else {
      for (int k = 0; k < count; ++k) slots[k] = load_lanes(elements.buffer + k * lane_count);
      store_packed<count>(slots, elements.data);
    }
  }
}

/// `count` elements that are `step` apart.
template <int step, class T>
ULPZERO_FN void load_spaced(T* buffer, const T* data, int count) {
  int done = 0;
  if constexpr (masked_moves) {
    for (; done + lane_count <= count; done += lane_count)
      store_lanes(buffer + done, load_packed_firsts<step>(data + Index{done} * step));
    if (done == count) return;
  }
  Stager<true, T, const T>{buffer + done, data + Index{done} * step}.along(count - done, step);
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
    if constexpr (loading) {
      if (step == 2) return load_spaced<2>(buffer, data, count);
      if (step == 3) return load_spaced<3>(buffer, data, count);
      if (step == 4) return load_spaced<4>(buffer, data, count);
    }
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
    for (int i = 0; i < count; ++i) {
      prefetch(data, (i + steps_ahead) * step, lane_count);
      move_lanes(buffer + i * lane_count, data + i * step, rows);
    }
    return;
  }
  if (with_packed_rows(step, row_stride, count, rows, [&](auto n) { turn_packed<n()>(elements); }))
    return;
  int done = 0;
  if (step == 1 && 4 * rows >= lane_count) {
    const Rows<Data> lines{data, row_stride, rows};
    done = rows == lane_count ? turn_rows<true>(buffer, lines, count)
                              : turn_rows<false>(buffer, lines, count);
    if (done == count) return;
  }
  const Elements rest{buffer + done * lane_count, data + done};
  if (rows == lane_count) return rest.across(count - done, step, lane_count, row_stride);
  ULPZERO_KEEP_LOOP
  for (int row = 0; row < rows; ++row) {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count - done; ++i)
      rest.move(i * lane_count + row, i * step + row * row_stride);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): it is a type.
#define ULPZERO_STAGE(T)                                                \
  template void stage<true>(T*, const T*, Index, Index, int, int, int); \
  template void stage<false>(const T*, T*, Index, Index, int, int, int);
// NOLINTEND(bugprone-macro-parentheses)
ULPZERO_STAGE(std::uint8_t)
ULPZERO_STAGE(std::uint16_t)
ULPZERO_STAGE(std::uint32_t)
ULPZERO_STAGE(std::uint64_t)

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
