// Lanes as SIMD registers, through the vector extensions of GCC and Clang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <ulpzero/backends/cpu/registers.hpp>
#include <ulpzero/config.hpp>
#include <ulpzero/core/math/scalar.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

#ifdef ULPZERO_DEVICE_SIDE
inline constexpr int lane_count = ULPZERO_EMULATED_LANES;
#define ULPZERO_LANE_OP __attribute__((noinline)) inline
#else
inline constexpr int lane_count = detail::register_bytes / 4;
#define ULPZERO_LANE_OP ULPZERO_FN
#endif

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::inline ULPZERO_PRIVATE::math {

template <class T, int bytes>
struct VectorOf {
  using Type [[gnu::vector_size(bytes)]] = T;
};

template <class T>
using Register = typename VectorOf<T, detail::register_bytes>::Type;

template <std::size_t bytes>
struct SimdMask;

/// Lanes of a 4- or 8-byte type. They are kept as whole registers because GCC takes comparisons of
/// wider vectors apart lane by lane.
template <class T>
struct Simd {
  static constexpr int width = detail::register_bytes / sizeof(T);
  static constexpr int parts = kernel::lane_count / width;

  Register<T> part[parts];

  Simd() = default;
  ULPZERO_LANE_OP Simd(T value) {  // NOLINT(google-explicit-constructor): as in `x * 2.0F`.
    for (Register<T>& each : part) each = value - Register<T>{};  // Adding 0 would lose a -0.
  }

  [[nodiscard]] T lane(int i) const { return part[i / width][i % width]; }
  void set_lane(int i, T value) { part[i / width][i % width] = value; }

#define ULPZERO_BINARY(Result, op)                                                       \
  friend ULPZERO_LANE_OP Result operator op(const Simd& a, const Simd& b) {              \
    Result result;                                                                       \
    for (int p = 0; p < parts; ++p) {                                                    \
      result.part[p] = (std::decay_t<decltype(result.part[0])>)(a.part[p] op b.part[p]); \
    }                                                                                    \
    return result;                                                                       \
  }
  ULPZERO_BINARY(Simd, +)
  ULPZERO_BINARY(Simd, -)
  ULPZERO_BINARY(Simd, *)
  ULPZERO_BINARY(Simd, /)
  ULPZERO_BINARY(Simd, &)
  ULPZERO_BINARY(Simd, |)
  ULPZERO_BINARY(Simd, ^)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, ==)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, !=)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, <)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, >)
#undef ULPZERO_BINARY

  friend ULPZERO_LANE_OP Simd operator<<(Simd a, int bits) {
    for (Register<T>& each : a.part) each <<= bits;
    return a;
  }
  friend ULPZERO_LANE_OP Simd operator>>(Simd a, int bits) {
    for (Register<T>& each : a.part) each >>= bits;
    return a;
  }
};

template <class T>
struct ValueTraits<Simd<T>> {
  using Scalar = T;
};

template <class To, class From>
ULPZERO_LANE_OP Simd<To> reinterpret(const Simd<From>& x) {
  static_assert(sizeof(To) == sizeof(From));
  Simd<To> result;
  for (int p = 0; p < x.parts; ++p) result.part[p] = (Register<To>)x.part[p];
  return result;
}

template <class To, class From, int... i>
ULPZERO_FN Simd<To> convert_parts(const Simd<From>& x, std::integer_sequence<int, i...> /*half*/) {
  constexpr int half = sizeof...(i);
  using Doubled = typename VectorOf<To, 2 * detail::register_bytes>::Type;
  Simd<To> result;
  for (int p = 0; p < Simd<float>::parts; ++p) {
    if constexpr (sizeof(To) > sizeof(From)) {
      const Doubled wide = __builtin_convertvector(x.part[p], Doubled);
      result.part[2 * p] = Register<To>{wide[i]...};
      result.part[2 * p + 1] = Register<To>{wide[half + i]...};
    } else {
      result.part[p] = Register<To>{static_cast<To>(x.part[2 * p][i])...,
                                    static_cast<To>(x.part[2 * p + 1][i])...};
    }
  }
  return result;
}

template <class To, class From>
ULPZERO_LANE_OP Simd<To> convert(const Simd<From>& x) {
  static_assert(std::is_floating_point_v<To> || std::is_integral_v<From>);
  if constexpr (sizeof(To) == sizeof(From)) {
    Simd<To> result;
    for (int p = 0; p < x.parts; ++p) {
      result.part[p] = __builtin_convertvector(x.part[p], Register<To>);
    }
    return result;
  } else {
    return convert_parts<To>(x, std::make_integer_sequence<int, Simd<double>::width>());
  }
}

/// All ones in each lane where a comparison of this width held.
template <std::size_t bytes>
struct SimdMask : Simd<std::conditional_t<bytes == 4, std::int32_t, std::int64_t>> {
  using Bit = std::conditional_t<bytes == 4, std::int32_t, std::int64_t>;

  template <std::size_t other>
  ULPZERO_LANE_OP SimdMask operator&&(const SimdMask<other>& b) const {
    return {*this & convert<Bit>(b)};
  }
  template <std::size_t other>
  ULPZERO_LANE_OP SimdMask operator||(const SimdMask<other>& b) const {
    return {*this | convert<Bit>(b)};
  }
};

template <std::size_t bytes, class T>
ULPZERO_LANE_OP Simd<T> select(const SimdMask<bytes>& mask, const Simd<T>& a, const Simd<T>& b) {
  const auto bits = convert<typename SimdMask<sizeof(T)>::Bit>(mask);
  Simd<T> result;
  for (int p = 0; p < a.parts; ++p) result.part[p] = bits.part[p] < 0 ? a.part[p] : b.part[p];
  return result;
}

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
    for (int i = 0; i < x.width; ++i) each[i] = sqrt(each[i]);
  }
  return x;
}

#if defined(__AVX2__) && defined(__F16C__)
ULPZERO_LANE_OP Simd<float> from_half(const Simd<std::uint32_t>& words) {
  Simd<float> values;
  for (int p = 0; p < words.parts; ++p) {
#if defined(__AVX512F__)
    values.part[p] = _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)words.part[p]));
#else
    const auto wide = (__m256i)words.part[p];
    values.part[p] = _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1)));
#endif
  }
  return values;
}

ULPZERO_LANE_OP Simd<std::uint32_t> to_half(const Simd<float>& values) {
  using Words = Register<std::uint32_t>;
  Simd<std::uint32_t> words;
  for (int p = 0; p < values.parts; ++p) {
#if defined(__AVX512F__)
    words.part[p] =
        (Words)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(values.part[p], _MM_FROUND_TO_NEAREST_INT));
#else
    words.part[p] =
        (Words)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(values.part[p], _MM_FROUND_TO_NEAREST_INT));
#endif
  }
  return words;
}
#endif

/// The larger of a and b. With a NaN, or with zeros of both signs, it is either of them.
template <class T>
ULPZERO_LANE_OP Simd<T> larger(Simd<T> a, const Simd<T>& b) {
  for (int p = 0; p < a.parts; ++p) a.part[p] = a.part[p] > b.part[p] ? a.part[p] : b.part[p];
  return a;
}

template <int distance, class T, int... i>
ULPZERO_FN Register<T> permute_xor(Register<T> x, std::integer_sequence<int, i...> /*lanes*/) {
  return Register<T>{x[i ^ distance]...};
}

/// Lane i gets the value of lane i ^ distance.
template <int distance, class T>
ULPZERO_LANE_OP Simd<T> shuffle_xor(const Simd<T>& x) {
  constexpr int width = Simd<T>::width;
  Simd<T> result;
  for (int p = 0; p < x.parts; ++p) {
    result.part[p] = permute_xor<distance % width, T>(x.part[p ^ (distance / width)],
                                                      std::make_integer_sequence<int, width>());
  }
  return result;
}

template <int bit, class T, int... i>
ULPZERO_FN Register<T> blend(Register<T> set, Register<T> clear,
                             std::integer_sequence<int, i...> /*lanes*/) {
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(set, clear, ((i & bit) != 0 ? i : i + sizeof...(i))...);
#else
  return Register<T>{((i & bit) != 0 ? set[i] : clear[i])...};
#endif
}

/// `set` in the lanes whose number has this bit, and `clear` in the others.
template <int bit, class T>
ULPZERO_LANE_OP Simd<T> select_by_lane(const Simd<T>& set, const Simd<T>& clear) {
  constexpr int width = Simd<T>::width;
  Simd<T> result;
  for (int p = 0; p < set.parts; ++p) {
    result.part[p] =
        ((p * width) & bit) != 0
            ? set.part[p]
            : blend<bit, T>(set.part[p], clear.part[p], std::make_integer_sequence<int, width>());
  }
  return result;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::math
