// Rows of two to four elements with nothing between them. They move as whole registers, and are
// shuffled so that each lane has a row.
#pragma once

#include <type_traits>
#include <utility>

#include <ulpzero/backends/cpu/moves.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int longest_packed_row = 4;

/// If there is such a row for each lane, calls use(its length as a constant) and returns true.
template <class Use>
ULPZERO_FN bool with_packed_rows(Index step, Index row_stride, int count, int rows,
                                 const Use& use) {
  if (step != 1 || row_stride != count || rows < lane_count) return false;
  switch (count) {
    case 2: use(std::integral_constant<int, 2>()); return true;
    case 3: use(std::integral_constant<int, 3>()); return true;
    case 4: use(std::integral_constant<int, 4>()); return true;
    default: return false;
  }
}

/// Which of `count` registers' elements goes to place i, from rows that touch to lanes or back.
template <int count, bool loading>
constexpr int packed_origin(int i) {
  return loading ? i % lane_count * count + i / lane_count : i % count * lane_count + i / count;
}

/// Register `number` of the result, with those lanes filled in that come from register `source` on.
template <int count, bool loading, int number, int source, class W, int... i>
ULPZERO_FN Register<W> pick_packed(const Simd<W>* from, Register<W> picked,
                                   std::integer_sequence<int, i...> lanes) {
  constexpr int width = Simd<W>::width;
  constexpr int parts = Simd<W>::parts;
  if constexpr (source == count * parts) {
    return picked;
  } else {
    const Register<W> own = from[source / parts].part[source % parts];
    constexpr int places[] = {packed_origin<count, loading>(number * width + i)...};
    picked = Register<W>{places[i] / width == source ? own[places[i] % width] : picked[i]...};
    return pick_packed<count, loading, number, source + 1>(from, picked, lanes);
  }
}

template <int count, bool loading, class W>
ULPZERO_FN void shuffle_packed(const Simd<W>* from, Simd<W>* to) {
  constexpr int parts = Simd<W>::parts;
  [&]<int... n>(std::integer_sequence<int, n...>) {
    constexpr std::make_integer_sequence<int, Simd<W>::width> lanes;
    ((to[n / parts].part[n % parts] =
          pick_packed<count, loading, n, 0>(from, from[0].part[0], lanes)),
     ...);
  }(std::make_integer_sequence<int, count * parts>());
}

template <int count, class T>
ULPZERO_FN void load_packed(Simd<Word<T>>* slots, const T* from) {
  prefetch(from, Index{2048 / sizeof(T)}, count * lane_count);
  Simd<Word<T>> whole[count];
  for (int k = 0; k < count; ++k) whole[k] = load_lanes(from + k * lane_count);
  shuffle_packed<count, true>(whole, slots);
}

/// The first element of each row. Nothing after the last of those is touched.
template <int count, class T>
ULPZERO_FN Simd<Word<T>> load_packed_firsts(const T* from) {
  prefetch(from, Index{2048 / sizeof(T)}, count * lane_count);
  Simd<Word<T>> whole[count];
  for (int k = 0; k < count - 1; ++k) whole[k] = load_lanes(from + k * lane_count);
  whole[count - 1] = load_first_lanes(from + (count - 1) * lane_count, lane_count - (count - 1));
  Simd<Word<T>> slots[count];
  shuffle_packed<count, true>(whole, slots);
  return slots[0];
}

template <int count, class T>
ULPZERO_FN void store_packed(const Simd<Word<T>>* slots, T* to) {
  prefetch(to, Index{2048 / sizeof(T)}, count * lane_count);
  Simd<Word<T>> whole[count];
  shuffle_packed<count, false>(slots, whole);
  for (int k = 0; k < count; ++k) store_lanes(to + k * lane_count, whole[k]);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
