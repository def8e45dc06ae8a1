// The operations on SIMD lanes that the vector extensions lack, in each instruction set's spelling.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <ulpzero/backends/cpu/simd.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class T>
ULPZERO_FN Register<T> fma_register(Register<T> a, Register<T> b, Register<T> c) {
  constexpr bool single = sizeof(T) == 4;
#if defined(__AVX512F__)
  if constexpr (single) return _mm512_fmadd_ps(a, b, c);
  if constexpr (!single) return _mm512_fmadd_pd(a, b, c);
#elif defined(__AVX2__) && defined(__FMA__)
  if constexpr (single) return _mm256_fmadd_ps(a, b, c);
  if constexpr (!single) return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  if constexpr (single) return vfmaq_f32(c, a, b);
  if constexpr (!single) return vfmaq_f64(c, a, b);
#else
  for (int i = 0; i < (single ? Simd<float>::width : Simd<double>::width); ++i) {
    c[i] = fma(a[i], b[i], c[i]);
  }
  return c;
#endif
}

template <class T>
ULPZERO_LANE_OP Simd<T> fma(const Simd<T>& a, const Simd<T>& b, Simd<T> c) {
  for (int p = 0; p < a.parts; ++p) c.part[p] = fma_register<T>(a.part[p], b.part[p], c.part[p]);
  return c;
}

template <class T>
ULPZERO_LANE_OP Simd<T> sqrt(Simd<T> x) {
  for (Register<T>& each : x.part) {
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 4) each = _mm512_sqrt_ps(each);
    if constexpr (sizeof(T) == 8) each = _mm512_sqrt_pd(each);
#else
    for (int i = 0; i < x.width; ++i) each[i] = sqrt(each[i]);
#endif
  }
  return x;
}

/// A register's worth of lanes, of 1 or 2 bytes each.
template <class T>
using Narrow = typename VectorOf<T, detail::register_bytes / 4 * sizeof(T)>::Type;

/// With zeros. Only the plain conversion cancels against its inverse, but older GCCs take it apart.
template <class T>
ULPZERO_FN Register<std::uint32_t> extend(Narrow<T> narrow) {
  using Words = Register<std::uint32_t>;
#if defined(__AVX512F__) && (defined(__clang__) || __GNUC__ >= 16)
  return __builtin_convertvector(narrow, Words);
#elif defined(__AVX512F__)
  if constexpr (sizeof(T) == 1) return (Words)_mm512_cvtepu8_epi32((__m128i)narrow);
  if constexpr (sizeof(T) == 2) return (Words)_mm512_cvtepu16_epi32((__m256i)narrow);
#elif defined(__AVX2__)
  if constexpr (sizeof(T) == 1)
    return (Words)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bit_cast<std::int64_t>(narrow)));
  if constexpr (sizeof(T) == 2) return (Words)_mm256_cvtepu16_epi32((__m128i)narrow);
#else
  Words words;
  for (int i = 0; i < Simd<float>::width; ++i) words[i] = narrow[i];
  return words;
#endif
}

#if defined(__AVX2__) && defined(__F16C__)
ULPZERO_LANE_OP Simd<float> from_half(const Simd<std::uint32_t>& words) {
  Simd<float> values;
  for (int p = 0; p < words.parts; ++p) {
#if defined(__AVX512F__)
    values.part[p] =
        _mm512_cvtph_ps((__m256i) __builtin_convertvector(words.part[p], Narrow<std::uint16_t>));
#else
    const auto wide = (__m256i)words.part[p];
    values.part[p] = _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1)));
#endif
  }
  return values;
}

ULPZERO_LANE_OP Simd<std::uint32_t> to_half(const Simd<float>& values) {
  Simd<std::uint32_t> words;
  for (int p = 0; p < values.parts; ++p) {
#if defined(__AVX512F__)
    const __m256i halves = _mm512_cvtps_ph(values.part[p], _MM_FROUND_TO_NEAREST_INT);
#else
    const __m128i halves = _mm256_cvtps_ph(values.part[p], _MM_FROUND_TO_NEAREST_INT);
#endif
    words.part[p] = extend<std::uint16_t>((Narrow<std::uint16_t>)halves);
  }
  return words;
}
#endif

#if defined(__AVX512F__)
#define ULPZERO_ROUND(name, mode)                                                     \
  if constexpr (sizeof(T) == 4) each = _mm512_roundscale_ps(each, _MM_FROUND_##mode); \
  if constexpr (sizeof(T) == 8) each = _mm512_roundscale_pd(each, _MM_FROUND_##mode);
#elif defined(__AVX2__)
#define ULPZERO_ROUND(name, mode)                                                \
  if constexpr (sizeof(T) == 4) each = _mm256_round_ps(each, _MM_FROUND_##mode); \
  if constexpr (sizeof(T) == 8) each = _mm256_round_pd(each, _MM_FROUND_##mode);
#else
#define ULPZERO_ROUND(name, mode) \
  for (int i = 0; i < x.width; ++i) each[i] = name(each[i]);
#endif
#define ULPZERO_ROUNDING(name, mode)        \
  template <class T>                        \
  ULPZERO_LANE_OP Simd<T> name(Simd<T> x) { \
    for (Register<T>& each : x.part) {      \
      ULPZERO_ROUND(name, mode)             \
    }                                       \
    return x;                               \
  }
ULPZERO_ROUNDING(floor, TO_NEG_INF)
ULPZERO_ROUNDING(ceil, TO_POS_INF)
ULPZERO_ROUNDING(trunc, TO_ZERO)
ULPZERO_ROUNDING(rint, TO_NEAREST_INT)
#undef ULPZERO_ROUNDING
#undef ULPZERO_ROUND

template <std::size_t bytes>
ULPZERO_LANE_OP bool any(const SimdMask<bytes>& mask) {
  auto all = mask.part[0];
  for (int p = 1; p < mask.parts; ++p) all |= mask.part[p];
#if defined(__AVX512F__)
  return _mm512_test_epi32_mask((__m512i)all, (__m512i)all) != 0;
#elif defined(__AVX2__)
  return _mm256_movemask_epi8((__m256i)all) != 0;
#else
  for (int i = 1; i < mask.width; ++i) all[0] |= all[i];
  return all[0] != 0;
#endif
}

template <std::size_t bytes, class F, class... T>
ULPZERO_FN void lanewise(const SimdMask<bytes>& mask, const F& f, Simd<T>&... values) {
  if (!any(mask)) [[likely]] {
    return;
  }
  // On copies: to index a variable would keep it in memory on the usual path too.
  [&f](SimdMask<bytes> chosen, Simd<T>&... results, Simd<T>... copies) {
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < kernel::lane_count; ++i) {
      if (chosen.lane(i) == 0) continue;
      [&](T... scalars) {
        f(scalars...);
        (copies.set_lane(i, scalars), ...);
      }(copies.lane(i)...);
    }
    ((results = copies), ...);
  }(mask, values..., values...);
}

/// The upper half of each product.
ULPZERO_LANE_OP Simd<std::uint32_t> multiply_high(Simd<std::uint32_t> a, std::uint32_t b) {
  using Words = Register<std::uint32_t>;
  for (Words& each : a.part) {
#if defined(__AVX512F__)
    const __m512i factor = _mm512_set1_epi64(b);
    const __m512i even = _mm512_mul_epu32((__m512i)each, factor);
    const __m512i odd = _mm512_mul_epu32(_mm512_srli_epi64((__m512i)each, 32), factor);
    each = (Words)_mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 32), odd);
#elif defined(__AVX2__)
    const __m256i factor = _mm256_set1_epi64x(b);
    const __m256i even = _mm256_mul_epu32((__m256i)each, factor);
    const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64((__m256i)each, 32), factor);
    each = (Words)_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
#else
    for (int i = 0; i < a.width; ++i) each[i] = detail::multiply_high(each[i], b);
#endif
  }
  return a;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
