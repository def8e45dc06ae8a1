// Between consecutive elements in memory and the lanes of a group. Narrow ones are extended with
// zeros.
#pragma once

#include <algorithm>
#include <cstdint>

#include <ulpzero/backends/cpu/team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A vector at any address, among objects of any type. GCC would do a memcpy in pieces of the width
/// that it prefers, and a load of the whole then waits until those have reached the cache.
template <class T, int bytes>
struct VectorInMemory {
  using Type [[gnu::vector_size(bytes), gnu::aligned(1), gnu::may_alias]] = T;
};

#if defined(__AVX512BW__) && defined(__AVX512VL__)
#define ULPZERO_MASKED_MOVES
/// Whether the first lanes of a register load and store as quickly as all of them, in every type.
inline constexpr bool masked_moves = true;

/// A bit for each of the first `count` lanes.
ULPZERO_FN __mmask16 first_bits(int count) { return static_cast<__mmask16>((1U << count) - 1); }
#else
inline constexpr bool masked_moves = false;
#endif

template <class T>
ULPZERO_FN Simd<Word<T>> load_lanes(const T* from) {
  Simd<Word<T>> lanes;
  if constexpr (sizeof(T) < 4) {
    using Part = VectorInMemory<T, sizeof(Narrow<T>)>;
    lanes.part[0] = extend<T>(*reinterpret_cast<const typename Part::Type*>(from));
  } else {
    using Whole = VectorInMemory<T, register_bytes>;
    for (int p = 0; p < lanes.parts; ++p)
      lanes.part[p] = *reinterpret_cast<const typename Whole::Type*>(from + p * lanes.width);
  }
  return lanes;
}

template <class T>
ULPZERO_FN void store_lanes(T* to, const Simd<Word<T>>& lanes) {
  if constexpr (sizeof(T) < 4) {
    using Part = VectorInMemory<T, sizeof(Narrow<T>)>;
    *reinterpret_cast<typename Part::Type*>(to) = __builtin_convertvector(lanes.part[0], Narrow<T>);
  } else {
    using Whole = VectorInMemory<T, register_bytes>;
    for (int p = 0; p < lanes.parts; ++p)
      *reinterpret_cast<typename Whole::Type*>(to + p * lanes.width) = lanes.part[p];
  }
}

/// The same for values of 4 or 8 bytes, in their own type.
template <class C>
ULPZERO_FN Simd<C> load_values(const C* from) {
  return reinterpret<C>(load_lanes(reinterpret_cast<const Word<C>*>(from)));
}

template <class C>
ULPZERO_FN void store_values(C* to, const Simd<C>& values) {
  store_lanes(reinterpret_cast<Word<C>*>(to), reinterpret<Word<C>>(values));
}

/// Whether `stream_lanes` may write there.
template <class T>
ULPZERO_FN bool streams_at(const T* to) {
  return is_aligned(to, lesser<Index>(lane_count * sizeof(T), register_bytes));
}

/// `store_lanes`, but the cache neither reads the line first nor keeps it. That pays only if all of
/// the line is written soon. `run_in_standard_mode` waits for such stores.
template <class T>
ULPZERO_FN void stream_lanes(T* to, const Simd<Word<T>>& lanes) {
#if defined(__AVX2__)
  const auto stream = []<class V>(void* address, V vector) {
    if constexpr (sizeof(V) == 8)
      _mm_stream_si64(static_cast<long long*>(address),
                      bit_cast<long long>(vector));  // NOLINT(google-runtime-int)
    if constexpr (sizeof(V) == 16)
      _mm_stream_si128(static_cast<__m128i*>(address), (__m128i)vector);
    if constexpr (sizeof(V) == 32)
      _mm256_stream_si256(static_cast<__m256i*>(address), (__m256i)vector);
#if defined(__AVX512F__)
    if constexpr (sizeof(V) == 64)
      _mm512_stream_si512(static_cast<__m512i*>(address), (__m512i)vector);
#endif
  };
  if constexpr (sizeof(T) < 4) {
    stream(to, __builtin_convertvector(lanes.part[0], Narrow<T>));
  } else {
    for (int p = 0; p < lanes.parts; ++p) stream(to + p * lanes.width, lanes.part[p]);
  }
#else
  store_lanes(to, lanes);
#endif
}

#ifdef ULPZERO_MASKED_MOVES
/// The lanes that have a bit in `chosen`, and zeros. The memory of the others is not touched.
template <class T>
ULPZERO_FN Simd<Word<T>> load_chosen(const T* from, __mmask16 chosen) {
  using Words = Register<Word<T>>;
  Simd<Word<T>> lanes;
  if constexpr (sizeof(T) == 1) {
    lanes.part[0] = extend<T>((Narrow<T>)_mm_maskz_loadu_epi8(chosen, from));
  } else if constexpr (sizeof(T) == 2) {
    lanes.part[0] = extend<T>((Narrow<T>)_mm256_maskz_loadu_epi16(chosen, from));
  } else if constexpr (sizeof(T) == 4) {
    lanes.part[0] = (Words)_mm512_maskz_loadu_epi32(chosen, from);
  } else {
    lanes.part[0] = (Words)_mm512_maskz_loadu_epi64(static_cast<__mmask8>(chosen), from);
    lanes.part[1] = (Words)_mm512_maskz_loadu_epi64(
        static_cast<__mmask8>(chosen >> 8),
        reinterpret_cast<void*>(address_of(from, 8)));  // NOLINT(performance-no-int-to-ptr)
  }
  return lanes;
}
#endif

/// The first `count` lanes from memory, and zeros. Nothing after them is touched.
template <class T>
ULPZERO_FN Simd<Word<T>> load_first_lanes(const T* from, int count) {
#if defined(ULPZERO_MASKED_MOVES)
  return load_chosen(from, first_bits(greater(count, 0)));
#else
#if defined(__AVX2__) && !defined(__AVX512F__)
  if constexpr (sizeof(T) >= 4) {
    Simd<T> lanes;
    for (int p = 0; p < lanes.parts; ++p) {
      const int words =
          std::clamp(count - p * lanes.width, 0, int{lanes.width}) * int{sizeof(T) / 4};
      const auto* const address =
          reinterpret_cast<const int*>(from + lesser(p * lanes.width, count));
      lanes.part[p] =
          (Register<T>)_mm256_maskload_epi32(address, (__m256i)(lane_numbers() < words).part[0]);
    }
    return lanes;
  }
#endif
  T buffer[lane_count] = {};
  for (int i = 0; i < count; ++i) buffer[i] = from[i];
  return load_lanes(buffer);
#endif
}

/// `count` is from 0 to all lanes.
template <class T>
ULPZERO_FN void store_first_lanes(T* to, const Simd<Word<T>>& lanes, int count) {
#if defined(ULPZERO_MASKED_MOVES)
  const __mmask16 chosen = first_bits(count);
  const auto first = (__m512i)lanes.part[0];
  if constexpr (sizeof(T) == 1) _mm_mask_storeu_epi8(to, chosen, _mm512_cvtepi32_epi8(first));
  if constexpr (sizeof(T) == 2) _mm256_mask_storeu_epi16(to, chosen, _mm512_cvtepi32_epi16(first));
  if constexpr (sizeof(T) == 4) _mm512_mask_storeu_epi32(to, chosen, first);
  if constexpr (sizeof(T) == 8) {
    _mm512_mask_storeu_epi64(to, static_cast<__mmask8>(chosen), first);
    if (count > 8)
      _mm512_mask_storeu_epi64(to + 8, static_cast<__mmask8>(chosen >> 8), (__m512i)lanes.part[1]);
  }
#else
  if (count == lane_count) return store_lanes(to, lanes);
  T buffer[lane_count];
  store_lanes(buffer, lanes);
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i) {
    if (i < count) to[i] = buffer[i];
  }
#endif
}

/// The other lanes get zeros, and there is at least one element.
template <class T>
ULPZERO_FN Simd<Word<T>> load_spread(const T* from, const Spread& spread) {
  if (spread.step == 1) {
    return spread.count == lane_count ? load_lanes(from) : load_first_lanes(from, spread.count);
  }
  T buffer[lane_count] = {};
  _Pragma("GCC unroll 4") for (int i = 0; i < spread.count; ++i) buffer[i] = from[i * spread.step];
  return load_lanes(buffer);
}

template <class T>
ULPZERO_FN void store_spread(T* to, const Simd<Word<T>>& lanes, const Spread& spread) {
  if (spread.step == 1) return store_first_lanes(to, lanes, spread.count);
  T buffer[lane_count];
  store_lanes(buffer, lanes);
  _Pragma("GCC unroll 4") for (int i = 0; i < spread.count; ++i) to[i * spread.step] = buffer[i];
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
