// The CPU's version of what gpu/thin_products.hpp describes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <ulpzero/backends/cpu/panels.hpp>
#include <ulpzero/backends/sorting.hpp>

#define ULPZERO_INNER_LOOP ULPZERO_APART

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int slice_width = lane_count;

namespace shapes {

template <int bytes, int rows>
struct DirectProducts {
  static constexpr int threads = lane_count;
  static constexpr int slices = (rows == 1 ? 16 : 8) / bytes;
  static constexpr int batch = 1;
  static constexpr int items = 128;
};
inline constexpr int most_direct_slices = 4;
inline constexpr int direct_task_rows = 16;

struct DirectLimits {
  static constexpr int columns = 5;
  static constexpr int image_columns = 5;
  static constexpr int terms = 8;
  static constexpr int streamed_terms = 24;
  static constexpr int outputs_per_thread = 1;
};

/// See ops/schedules/contraction_planes.hpp.
struct PlaneProducts {
  static constexpr int patch = 1024;  ///< The places of a lane's planes that are staged at a time.
  static constexpr int most_planes = 8;  ///< That a lane reads, and that it writes.
  static constexpr int most_taps = 576;  ///< For all of those.
  static constexpr int task_chunks = 4;
  static constexpr int chains(int bytes) { return bytes == 4 ? 9 : 5; }
};

inline constexpr int product_look_ahead = 256;
inline constexpr int small_product_side = 16;
inline constexpr int small_product_terms = 64;

template <int bytes>
struct StagedProducts {
  static constexpr int threads = lane_count;
  static constexpr int scratch = 24 << 10;
  static constexpr int tasks_per_unit = 4;
  static constexpr int most_rows = 36;
  static constexpr int most_depth = 256;
  static constexpr int depth(int rows, bool turned) {
    return turned ? 512 / bytes : rows <= 2 ? 8 : 16;
  }

  using UnitRows = std::integer_sequence<int, 1, 2, 3, 4, 5>;
  static constexpr int slices(int rows) { return (rows <= 2 ? 16 : 8) / bytes; }
  static constexpr int pack = 16 / bytes;
  static constexpr int batch(int /*rows*/) { return 4; }
};

}  // namespace shapes

template <class C>
using Slice = Simd<C>;
using SliceMask = SimdMask<4>;

ULPZERO_FN Slice<std::uint32_t> slice_numbers() {
  return reinterpret<std::uint32_t>(lane_numbers());
}

ULPZERO_FN SliceMask first_of_slice(int count) { return lane_numbers() < count; }

template <class C>
ULPZERO_FN Slice<C> staged_slice(const C* from) {
  return load_values(from);
}

template <class C>
ULPZERO_FN void stage_slice(C* to, const Slice<C>& values) {
  store_values(to, values);
}

template <class T>
using InScratch = Compute<T>;

template <class T>
ULPZERO_FN const T* loose_pointer(const T* data, Index offset) {
  return element_at<T>(address_of(data, offset));
}

/// Value i is element(i).
template <class T, class Element, int... i>
ULPZERO_FN Slice<Compute<T>> slice_of(const Element& element,
                                      std::integer_sequence<int, i...> /*part*/) {
  Simd<Word<T>> words;
  for (int p = 0; p < words.parts; ++p) {
    words.part[p] =
        Register<Word<T>>{bit_cast<Unsigned<sizeof(T)>>(element(p * words.width + i))...};
  }
  return decode<T>(words);
}

template <class T>
inline constexpr auto one_part = std::make_integer_sequence<int, Simd<Word<T>>::width>();

template <class T>
ULPZERO_FN Slice<Compute<T>> read_each(const T* from, Index step, const SliceMask& mask) {
  static constexpr T zero{};
  const auto at = [&](int i) { return loose_pointer(from, i * step); };
  if (!any(!mask)) return slice_of<T>([&](int i) { return *at(i); }, one_part<T>);
  return slice_of<T>([&](int i) { return *(mask.lane(i) != 0 ? at(i) : &zero); }, one_part<T>);
}

template <class T>
[[gnu::noinline]] Slice<Compute<T>> read_apart(const T* from, Index step, const SliceMask& mask) {
  return read_each(from, step, mask);
}

template <class T>
ULPZERO_FN Slice<Compute<T>> whole_slice(const T* from) {
  return load_pack<T, lane_count>(reinterpret_cast<const Unsigned<sizeof(T)>*>(from));
}

template <class T>
ULPZERO_FN Slice<Compute<T>> read_together(const T* from, const SliceMask& mask) {
  return decode<T>(load_where<Unsigned<sizeof(T)>>(address_of(from, 0), mask));
}

template <class T>
ULPZERO_FN Slice<Compute<T>> read_slice(const T* data, Index offset, Index step,
                                        const SliceMask& mask) {
  const T* const from = loose_pointer(data, offset);
  if (step == 1) [[likely]] {
    return read_together(from, mask);
  }
#if defined(__AVX2__)
  if constexpr (sizeof(T) == 4) {
    if (step == 2) {  // Widened with zeros, the mask picks every other element of two slices.
      Simd<std::uint64_t> pairs = convert<std::uint64_t>(reinterpret<std::uint32_t>(mask));
      for (int p = 0; p < 2; ++p) {
        SliceMask half;
        half.part[0] = (Register<int>)pairs.part[p];
        pairs.part[p] =
            (Register<std::uint64_t>)read_together(loose_pointer(from, p * lane_count), half)
                .part[0];
      }
      return reinterpret<T>(convert<std::uint32_t>(pairs));
    }
  }
#endif
  // A call costs its caller registers, and a copy costs time to compile.
  return std::is_same_v<T, float> ? read_each(from, step, mask) : read_apart(from, step, mask);
}

template <class T>
[[gnu::noinline]] void write_apart(T* to, Index step, int count, Simd<Word<T>> words) {
  Unsigned<sizeof(T)> buffer[lane_count];
  store_lanes(buffer, words);
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i) {
    if (i < count) to[i * step] = bit_cast<T>(buffer[i]);
  }
}

template <class T>
ULPZERO_FN void write_slice(T* data, Index offset, Index step, int count,
                            const Slice<Compute<T>>& values) {
  const Simd<Word<T>> words = encode<T>(values);
  auto* const to = reinterpret_cast<Unsigned<sizeof(T)>*>(data + offset);
  if (step == 1 && count >= lane_count) return store_lanes(to, words);
  if (step == 1 && masked_moves) return store_first_lanes(to, words, count);
  write_apart(data + offset, step, count, words);
}

/// For a team of many threads, which the CPU does not have.
template <int pack, bool checked, class T, class Find>
void send_to_scratch(T* to, int pitch, int count, const T* data, const Find& find) = delete;
inline void await_earlier_scratch() {}

// Shuffles are cheapest within 16 bytes of a register, so a transposition works on those, and
// leaves the rest to its loads.

/// The first or second halves of each 16 bytes of x and y, interleaved.
template <int half, class C, int... i>
ULPZERO_FN Register<C> zip(Register<C> x, Register<C> y,
                           std::integer_sequence<int, i...> /*lanes*/) {
  constexpr int n = 16 / sizeof(C);
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(x, y,
                                 (i % 2 * sizeof...(i) + i / n * n + (half * n + i % n) / 2)...);
#else
  return Register<C>{(i % 2 == 0 ? x : y)[i / n * n + (half * n + i % n) / 2]...};
#endif
}

/// 16 bytes from row(first), the next from the row that many values further on, and so on.
template <class C, class Row>
ULPZERO_FN Register<C> load_sixteens(const Row& row, int first) {
  const auto piece = [&](int i) {
    typename VectorOf<float, 16>::Type bytes;
    std::memcpy(&bytes, row(first + i * int{16 / sizeof(C)}), 16);
    return bytes;
  };
#if defined(__AVX512F__)
  const __m512 two = _mm512_insertf32x4(_mm512_zextps128_ps512(piece(0)), piece(1), 1);
  return (Register<C>)_mm512_insertf32x4(_mm512_insertf32x4(two, piece(2), 2), piece(3), 3);
#elif defined(__AVX2__)
  return (Register<C>)_mm256_set_m128(piece(1), piece(0));
#else
  return (Register<C>)piece(0);
#endif
}

/// Value i of slice k is row(i)[k], for one slice or for 16 bytes of each row.
template <class C, int count, class Row>
ULPZERO_FN void turn_slices(Slice<C> (&slices)[count], const Row& row) {
  if constexpr (count == 1) {
    slices[0] = slice_of<C>([&](int i) { return *row(i); }, one_part<C>);
  } else {
    ULPZERO_UNROLL
    for (int p = 0; p < Simd<C>::parts; ++p) {
      Register<C> square[count];
      ULPZERO_UNROLL
      for (int i = 0; i < count; ++i) square[i] = load_sixteens<C>(row, p * Simd<C>::width + i);
      ULPZERO_UNROLL
      for (int round = 0; round < log2_of<count>; ++round) {
        ULPZERO_UNROLL
        for (int i = 0; i < count / 2; ++i) {
          slices[2 * i].part[p] = zip<0, C>(square[i], square[i + count / 2], one_part<C>);
          slices[2 * i + 1].part[p] = zip<1, C>(square[i], square[i + count / 2], one_part<C>);
        }
        ULPZERO_UNROLL
        for (int i = 0; i < count; ++i) square[i] = slices[i].part[p];
      }
    }
  }
}

template <Terms terms, class C, int count>
ULPZERO_FN void staged_terms(Slice<C> (&slices)[count], const C* from, Index pitch) {
  if constexpr (terms == Terms::turned) {
    turn_slices(slices, [&](int i) { return from + i * pitch; });
  } else {
    ULPZERO_UNROLL
    for (int i = 0; i < count; ++i)
      slices[i] =
          terms == Terms::spread ? Slice<C>(from[i * pitch]) : staged_slice(from + i * pitch);
  }
}

/// to[k * pitch + i] = rows[i][k], for a slice of rows and k below `count`. Meanwhile it sends for
/// what lies `ahead` in each row.
template <class C>
[[gnu::noinline]] void turn_rows(C* to, int pitch, const C* const* rows, int count, Index ahead) {
  const C* from[lane_count];
  std::copy_n(rows, lane_count, from);
  Index k = 0;
  const auto turn = [&]<int n>(Slice<C>(&slices)[n]) {
    for (; k + n <= count; k += n) {
      if (k % (64 / sizeof(C)) == 0) {
        ULPZERO_UNROLL
        for (const C* row : from) prefetch(row, k + ahead, 1);
      }
      turn_slices(slices, [&](int i) { return from[i] + k; });
      ULPZERO_UNROLL
      for (int i = 0; i < n; ++i, to += pitch) stage_slice(to, slices[i]);
    }
  };
  Slice<C> square[16 / sizeof(C)];
  Slice<C> last[1];
  turn(square);
  turn(last);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
