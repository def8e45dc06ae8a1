// What the generated entry points call: C's arguments as C++'s, and exceptions as statuses.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include <ulpzero/ulpzero.h>
#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/fail.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/ops/spatial/size2d.hpp>

namespace ulpzero::c {

/// In a `catch (...)`: keeps the exception's message, under this name, and returns its status.
ULPZERO_API ulpzero_status report(const char* function) noexcept;

/// `report` puts the function's name in place of this one.
template <class... Parts>
[[noreturn]] void refuse(ErrorKind kind, const Parts&... parts) {
  detail::fail(kind, "c", parts...);
}

[[noreturn]] ULPZERO_API void refuse_null(const char* name);

template <class T>
T& required(const char* name, T* pointer) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// Picks an overload of `from_c`, which checks what the C++ type could not hold.
template <class T>
struct As {};

ULPZERO_API Executor from_c(As<Executor>, const char* name, ulpzero_exec exec);
ULPZERO_API Tensor from_c(As<Tensor>, const char* name, const ulpzero_tensor& tensor);
ULPZERO_API ConstTensor from_c(As<ConstTensor>, const char* name, const ulpzero_tensor& tensor);
ULPZERO_API Scalar from_c(As<Scalar>, const char* name, const ulpzero_scalar& scalar);
ULPZERO_API TensorOrScalar from_c(As<TensorOrScalar>, const char* name,
                                  const ulpzero_operand& operand);
ULPZERO_API Dims from_c(As<Dims>, const char* name, const ulpzero_dims& dims);
ULPZERO_API Axes from_c(As<Axes>, const char* name, const ulpzero_axes& axes);
std::vector<ConstTensor> tensors_from_c(const char* name, const ulpzero_tensor* tensors, int count);

inline Size2d from_c(As<Size2d>, const char* /*name*/, const ulpzero_size2d& size) {
  return {size.height, size.width};
}

template <class T>
  requires std::is_arithmetic_v<T>
T from_c(As<T>, const char* /*name*/, T value) {
  return value;
}

/// The operator refuses the unknown values that fit.
template <class T>
  requires std::is_enum_v<T>
T from_c(As<T>, const char* name, int value) {
  if (static_cast<int>(static_cast<T>(value)) != value) {
    refuse(ErrorKind::value, name, " has the unknown value ", value);
  }
  return static_cast<T>(value);
}

template <class T, class C>
std::optional<T> from_c(As<std::optional<T>>, const char* name, const C* pointer) {
  if (pointer == nullptr) return std::nullopt;
  return from_c(As<T>{}, name, *pointer);
}

// For the defaults of options.

ulpzero_scalar to_c(const Scalar& scalar);
ulpzero_dims to_c(const Dims& dims);
ulpzero_axes to_c(const Axes& axes);

inline ulpzero_size2d to_c(const Size2d& size) { return {size.height, size.width}; }

template <class T>
  requires std::is_scalar_v<T>
auto to_c(T value) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<int>(value);
  } else {
    return value;
  }
}

}  // namespace ulpzero::c
