// From a DType to a template argument. Only the types that this build keeps are instantiated; the
// operators' checks refuse the others.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/math/storage.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T, DType... types, class F>
void call_if_among(DType type, const F& f) {
  if constexpr ((is_built(types) || ...)) {
    if ((false || ... || (type == types))) f(std::type_identity<T>{});
  }
}

/// Calls f(std::type_identity<T>{}) with the T of a floating type.
template <class F>
void with_floating(DType type, const F& f) {
  call_if_among<Float16, DType::float16>(type, f);
  call_if_among<BFloat16, DType::bfloat16>(type, f);
  call_if_among<float, DType::float32>(type, f);
  call_if_among<double, DType::float64>(type, f);
}

/// The same for any type. A bool is a byte that holds 0 or 1.
template <class F>
void with_type(DType type, const F& f) {
  with_floating(type, f);
  call_if_among<std::int32_t, DType::int32>(type, f);
  call_if_among<std::int64_t, DType::int64>(type, f);
  call_if_among<std::uint8_t, DType::uint8, DType::boolean>(type, f);
}

/// The same with the unsigned integer of the type's size, for kernels that need no more.
template <class F>
void with_width(DType type, const F& f) {
  call_if_among<std::uint8_t, DType::uint8, DType::boolean>(type, f);
  call_if_among<std::uint16_t, DType::float16, DType::bfloat16>(type, f);
  call_if_among<std::uint32_t, DType::float32, DType::int32>(type, f);
  call_if_among<std::uint64_t, DType::float64, DType::int64>(type, f);
}

/// The T in the argument of those callbacks.
template <class Identity>
using TypeIn = typename Identity::type;

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
