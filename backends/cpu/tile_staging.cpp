#include <ulpzero/backends/cpu/tile_staging.hpp>

#include <cstdint>
#include <cstdlib>
#include <utility>

#include <ulpzero/backends/cpu/moves.hpp>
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

/// Which of `count` registers' elements goes to place i, from rows that touch to lanes or back.
template <int count, bool loading>
constexpr int origin(int i) {
  return loading ? i % lane_count * count + i / lane_count : i % count * lane_count + i / count;
}

/// Register `number` of the result, with those lanes filled in that come from register `source` on.
template <int count, bool loading, int number, int source, class W, int... i>
ULPZERO_FN Register<W> pick(const Simd<W> (&from)[count], Register<W> picked,
                            std::integer_sequence<int, i...> lanes) {
  constexpr int width = Simd<W>::width;
  constexpr int parts = Simd<W>::parts;
  if constexpr (source == count * parts) {
    return picked;
  } else {
    const Register<W> own = from[source / parts].part[source % parts];
    constexpr int places[] = {origin<count, loading>(number * width + i)...};
    picked = Register<W>{places[i] / width == source ? own[places[i] % width] : picked[i]...};
    return pick<count, loading, number, source + 1>(from, picked, lanes);
  }
}

/// Rows of `count` elements with nothing between them, which move as whole registers.
template <int count, bool loading, class Buffer, class Data>
ULPZERO_FN void turn_packed(const Stager<loading, Buffer, Data>& elements) {
  if constexpr (!masked_moves) {
    elements.template transpose<count>();
  } else {
    using W = Word<Buffer>;
    constexpr int parts = Simd<W>::parts;
    prefetch(elements.data, Index{2048 / sizeof(Data)}, count * lane_count);
    Simd<W> from[count];
    Simd<W> to[count];
    for (int k = 0; k < count; ++k)
      from[k] = load_lanes((loading ? elements.data : elements.buffer) + k * lane_count);
    [&]<int... n>(std::integer_sequence<int, n...>) {
      constexpr std::make_integer_sequence<int, Simd<W>::width> lanes;
      ((to[n / parts].part[n % parts] = pick<count, loading, n, 0>(from, from[0].part[0], lanes)),
       ...);
    }(std::make_integer_sequence<int, count * parts>());
    for (int k = 0; k < count; ++k) {
      if constexpr (loading) store_lanes(elements.buffer + k * lane_count, to[k]);
      if constexpr (!loading) store_lanes(elements.data + k * lane_count, to[k]);
    }
  }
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
    for (int i = 0; i < count; ++i) {
      prefetch(data, (i + steps_ahead) * step, lane_count);
      move_lanes(buffer + i * lane_count, data + i * step, rows);
    }
    return;
  }
  if (step == 1 && row_stride == count && rows == lane_count) {
    if (count == 2) return turn_packed<2>(elements);
    if (count == 3) return turn_packed<3>(elements);
    if (count == 4) return turn_packed<4>(elements);
  }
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
