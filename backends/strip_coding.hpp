// Between the words in a strip and the values that a program sees.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/access.hpp>
#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The type of a lane in a strip of T.
template <class T>
using ValueOf = std::conditional_t<std::is_arithmetic_v<T> && sizeof(T) >= 4, T, Word<T>>;

inline constexpr bool halves_built = is_built(DType::float16) || is_built(DType::bfloat16);

/// Whether a strip of T can stand for elements of this many bytes.
template <class T, int bytes>
inline constexpr bool stands_for =
    bytes == sizeof(T) || (bytes == 1 && std::is_integral_v<T> && sizeof(T) == 4) ||
    (bytes == 2 && halves_built && (std::is_same_v<T, float> || std::is_same_v<T, std::uint32_t>));

/// Calls f(S{}) with the unsigned integer S that the operand's elements move as.
template <class T, class F>
ULPZERO_KERNEL void with_storage(const Access& access, const F& f) {
  if constexpr (sizeof(T) == 4) {
    if (access.bytes != 4) {
      if constexpr (stands_for<T, 2>) {
        if (!stands_for<T, 1> || access.bytes == 2) return f(std::uint16_t{});
      }
      if constexpr (stands_for<T, 1>) return f(std::uint8_t{});
    }
  }
  f(Unsigned<sizeof(T)>{});
}

/// Calls f(S{}) with the floating type S that a strip of the floating type T stands for.
template <class T, class F>
ULPZERO_KERNEL void with_format(const Access& access, const F& f) {
  if constexpr (stands_for<T, 2>) {
    if (access.bytes == 2) return access.dtype == DType::float16 ? f(Float16{}) : f(BFloat16{});
  }
  f(T{});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
