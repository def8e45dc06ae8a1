// Lanes as SIMD registers, through the vector extensions of GCC and Clang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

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
  // Register by register: GCC would copy the whole in 16-byte pieces, which stalls the next load.
  ULPZERO_FN Simd(const Simd& other) { *this = other; }
  ULPZERO_FN Simd& operator=(const Simd& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    for (int p = 0; p < parts; ++p) part[p] = other.part[p];
    return *this;
  }
  ~Simd() = default;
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
  ULPZERO_BINARY(Simd, <<)
  ULPZERO_BINARY(Simd, >>)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, ==)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, !=)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, <)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, >)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, <=)
  ULPZERO_BINARY(SimdMask<sizeof(T)>, >=)
#undef ULPZERO_BINARY

  friend ULPZERO_LANE_OP Simd operator-(Simd a) {
    for (Register<T>& each : a.part) each = -each;
    return a;
  }
  friend ULPZERO_LANE_OP Simd operator~(Simd a) {
    for (Register<T>& each : a.part) each = ~each;
    return a;
  }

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
      using Half = typename VectorOf<To, detail::register_bytes / 2>::Type;
      const Half low = __builtin_convertvector(x.part[2 * p], Half);
      const Half high = __builtin_convertvector(x.part[2 * p + 1], Half);
#if __has_builtin(__builtin_shufflevector)
      result.part[p] = __builtin_shufflevector(low, high, i..., (half + i)...);
#else
      result.part[p] = Register<To>{low[i]..., high[i]...};
#endif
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

template <class To, class From>
ULPZERO_LANE_OP Simd<To> truncate(const Simd<From>& x) {
  Simd<To> result;
  for (int p = 0; p < x.parts; ++p)
    result.part[p] = __builtin_convertvector(x.part[p], Register<To>);
  return result;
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
  ULPZERO_LANE_OP SimdMask operator!() const { return {~*this}; }
  ULPZERO_LANE_OP SimdMask operator!=(const SimdMask& b) const { return {*this ^ b}; }
};

template <std::size_t bytes, class T>
ULPZERO_LANE_OP Simd<T> select(const SimdMask<bytes>& mask, const Simd<T>& a, const Simd<T>& b) {
  const auto bits = convert<typename SimdMask<sizeof(T)>::Bit>(mask);
  Simd<T> result;
  for (int p = 0; p < a.parts; ++p) result.part[p] = bits.part[p] < 0 ? a.part[p] : b.part[p];
  return result;
}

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
