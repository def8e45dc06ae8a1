// Tiles on the CPU: the contract of gpu/tile.hpp, for packs of one and a span of one or all lanes.
// Contiguous lanes move as whole registers. Anything else goes through a buffer, by a function that
// is compiled once for each element size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <ulpzero/backends/cpu/team.hpp>
#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T>
using Narrow = typename VectorOf<T, lane_count * sizeof(T)>::Type;

template <class T>
ULPZERO_FN Simd<Word<T>> load_lanes(const T* from) {
  Simd<Word<T>> lanes;
  if constexpr (sizeof(T) < 4) {
    Narrow<T> narrow;
    std::memcpy(&narrow, from, sizeof(narrow));
    for (int i = 0; i < lane_count; ++i) lanes.part[0][i] = narrow[i];
  } else {
    for (int p = 0; p < lanes.parts; ++p) {
      std::memcpy(&lanes.part[p], from + p * lanes.width, register_bytes);
    }
  }
  return lanes;
}

template <class T>
ULPZERO_FN void store_lanes(T* to, const Simd<Word<T>>& lanes) {
  if constexpr (sizeof(T) < 4) {
    const auto narrow = __builtin_convertvector(lanes.part[0], Narrow<T>);
    std::memcpy(to, &narrow, sizeof(narrow));
  } else {
    for (int p = 0; p < lanes.parts; ++p) {
      std::memcpy(to + p * lanes.width, &lanes.part[p], register_bytes);
    }
  }
}

/// Neighbouring values in code that runs as one lane: a register's worth, or one.
template <class C, int pack>
using PackOf = std::conditional_t<pack == 1, C, Simd<C>>;

template <class T, int pack>
ULPZERO_FN PackOf<Compute<T>, pack> load_pack(const Unsigned<sizeof(T)>* from) {
  if constexpr (pack == 1) {
    return decode<T>(Word<T>{*from});
  } else {
    return decode<T>(load_lanes(from));
  }
}

template <class T, int pack>
ULPZERO_FN void store_pack(Unsigned<sizeof(T)>* to, const PackOf<Compute<T>, pack>& values) {
  if constexpr (pack == 1) {
    *to = static_cast<Unsigned<sizeof(T)>>(encode<T>(values));
  } else {
    store_lanes(to, encode<T>(values));
  }
}

/// The first `count` lanes from memory, and zeros. Nothing after them is touched.
template <class T>
ULPZERO_FN Simd<Word<T>> load_first_lanes(const T* from, int count) {
#if defined(__AVX2__)
  if constexpr (sizeof(T) >= 4) {
    Simd<T> lanes;
    for (int p = 0; p < lanes.parts; ++p) {
      const int words =
          std::clamp(count - p * lanes.width, 0, int{lanes.width}) * int{sizeof(T) / 4};
      const auto* const address =
          reinterpret_cast<const int*>(from + lesser(p * lanes.width, count));
#if defined(__AVX512F__)
      lanes.part[p] =
          (Register<T>)_mm512_maskz_loadu_epi32(static_cast<__mmask16>((1 << words) - 1), address);
#else
      lanes.part[p] =
          (Register<T>)_mm256_maskload_epi32(address, (__m256i)(lane_numbers() < words).part[0]);
#endif
    }
    return lanes;
  }
#endif
  T buffer[lane_count] = {};
  for (int i = 0; i < count; ++i) buffer[i] = from[i];
  return load_lanes(buffer);
}

/// Copies between a tensor and a buffer whose layout is that of the lanes.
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

  /// For rows that are all the same row.
  ULPZERO_FN void repeat(int count, Index step) const {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count; ++i)
      std::fill_n(buffer + i * lane_count, lane_count, data[i * step]);
  }

  template <int count>
  ULPZERO_FN void transpose() const {
    ULPZERO_KEEP_LOOP
    for (int row = 0; row < lane_count; ++row) {
      for (int i = 0; i < count; ++i) move(i * lane_count + row, row * count + i);
    }
  }
};

/// Small constant strides are spelled out because the compiler turns them into shuffles.
template <bool loading, class Buffer, class Data>
[[gnu::noinline]] void stage(Buffer* __restrict buffer, Data* __restrict data, Index step,
                             Index row_stride, int log_span, int count, int rows) {
  const Stager<loading, Buffer, Data> stager{buffer, data};
  if (log_span != 0) {
    if (loading && step == 2) return stager.along(count, 2);
    if (loading && step == 3) return stager.along(count, 3);
    return stager.along(count, step);
  }
  if constexpr (loading) {
    if (row_stride == 0) return stager.repeat(count, step);
  }
  if (rows < lane_count) return stager.across(count, step, rows, row_stride);
  if (step == 1 && row_stride == count) {
    if (count == 2) return stager.template transpose<2>();
    if (count == 3) return stager.template transpose<3>();
    if (count == 4) return stager.template transpose<4>();
  }
  stager.across(count, step, lane_count, row_stride);
}

template <bool loading, class Buffer, class Data, int N>
[[gnu::noinline]] void stage_ragged(Buffer* buffer, Data* data, const RaggedRow<N>& row,
                                    Index row_stride, int log_span, int count, int rows) {
  for (int done = 0; done < count;) {
    const Spot<N> spot = row.walk.at(row.first + done);
    const auto run = static_cast<int>(lesser<Index>(spot.run, count - done));
    stage<loading>(buffer + (log_span != 0 ? done : done * lane_count),
                   data + spot.offset[row.operand], row.walk.step(row.operand), row_stride,
                   log_span, run, rows);
    done += run;
  }
}

/// The slots of a tile that can move as whole registers, and what is left for the buffer.
struct DirectSlots {
  int count;
  Index stride;
  int rest;  ///< Elements of each row.

  ULPZERO_FN DirectSlots(int slots, Index step, Index row_stride, const TileCover& cover) {
    const int elements = lesser(cover.count, slots << cover.log_span);
    const bool along = cover.log_span != 0;
    const bool direct = along ? step == 1 : row_stride == 1 && cover.rows >= lane_count;
    count = direct ? elements >> cover.log_span : 0;
    stride = along ? lane_count : step;
    rest = elements - (count << cover.log_span);
  }
};

template <class Shape, class T, class W, int slots>
ULPZERO_FN void load_tile(W (&tile)[slots], const T* data, Index origin, Index step,
                          Index row_stride, const TileCover& cover) {
  static_assert(Shape::pack == 1);
  const T* const from = data + origin;
  const DirectSlots direct(slots, step, row_stride, cover);
  const bool in_line = cover.log_span != 0 && step == 1;
  // The hardware alone does not keep enough of a single stream in flight.
  constexpr Index ahead = 2048 / sizeof(T);
  if (in_line) prefetch(from, ahead, slots * lane_count);
  if (direct.count == slots) [[likely]] {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) tile[k] = load_lanes(from + k * direct.stride);
    return;
  }

  T buffer[slots * lane_count];
  const T* const rest = from + (direct.rest > 0 ? direct.count * direct.stride : 0);
  if (in_line || direct.rest == 0) {
    store_lanes(buffer, load_first_lanes(rest, direct.rest));
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      tile[k] = load_lanes(k < direct.count ? from + k * direct.stride : buffer);
    return;
  }
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, W(0));
  stage<true>(buffer, from, step, row_stride, cover.log_span, direct.rest, cover.rows);
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots, int N>
ULPZERO_FN void load_tile(W (&tile)[slots], const T* data, Index origin, const RaggedRow<N>& row,
                          Index row_stride, const TileCover& cover) {
  T buffer[slots * lane_count] = {};
  stage_ragged<true>(buffer, data + origin, row, row_stride, cover.log_span,
                     lesser(cover.count, slots << cover.log_span), cover.rows);
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots, class Find>
ULPZERO_FN void gather_tile(W (&tile)[slots], const T* data, const Find& find) {
  T buffer[slots * lane_count];
  ULPZERO_KEEP_LOOP
  for (int i = 0; i < slots * lane_count; ++i) {
    const Index offset = find(i % lane_count, i / lane_count);
    buffer[i] = offset == nowhere ? 0 : data[offset];
  }
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) tile[k] = load_lanes(buffer + k * lane_count);
}

template <class Shape, class T, class W, int slots>
ULPZERO_FN void store_tile(const W (&tile)[slots], T* data, Index origin, Index step,
                           Index row_stride, const TileCover& cover) {
  T* const to = data + origin;
  if (slots == 1 && cover.log_span != 0 && cover.count == 1) {
    *to = static_cast<T>(tile[0].lane(0));
    return;
  }
  const DirectSlots direct(slots, step, row_stride, cover);
  if (direct.count == slots) [[likely]] {
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k) store_lanes(to + k * direct.stride, tile[k]);
    return;
  }
  T buffer[slots * lane_count];
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) {
    store_lanes(k < direct.count ? to + k * direct.stride : buffer + k * lane_count, tile[k]);
  }
  if (direct.rest > 0) {
    stage<false>(static_cast<const T*>(buffer) + direct.count * lane_count,
                 to + direct.count * direct.stride, step, row_stride, cover.log_span, direct.rest,
                 cover.rows);
  }
}

template <class Shape, class T, class W, int slots, int N>
ULPZERO_FN void store_tile(const W (&tile)[slots], T* data, Index origin, const RaggedRow<N>& row,
                           Index row_stride, const TileCover& cover) {
  T buffer[slots * lane_count];
  ULPZERO_UNROLL
  for (int k = 0; k < slots; ++k) store_lanes(buffer + k * lane_count, tile[k]);
  stage_ragged<false>(static_cast<const T*>(buffer), data + origin, row, row_stride, cover.log_span,
                      lesser(cover.count, slots << cover.log_span), cover.rows);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
