// A caller's numbers in the form that kernels take, whatever the caller's floating-point mode.
#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/backends/cpu/float_mode.hpp>
#include <ulpzero/core/scalar.hpp>

namespace ulpzero::detail {

/// The bits of `scalar` as an element of this type. Fails if an integer type cannot hold it.
std::uint64_t bits_as(const Call& call, const char* name, const Scalar& scalar, DType dtype);

/// The value of a floating element, or the double nearest to an int64. Use it in the standard mode.
double value_of(DType dtype, std::uint64_t bits);

/// Of an integer type or bool.
struct IntegerRange {
  std::int64_t lowest;
  std::int64_t highest;
};
IntegerRange range_of(DType dtype);

/// Calls f(), which must not throw, with rounding to nearest and subnormals kept.
template <class F>
void in_standard_mode(const F& f) {
  run_in_standard_mode(
      [](const void* pointer, Index, Index) { (*static_cast<const F*>(pointer))(); }, &f, 0, 0);
}

}  // namespace ulpzero::detail
