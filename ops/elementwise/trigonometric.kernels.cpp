#include <ulpzero/core/math/inverse_trigonometric.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/roots.hpp>
#include <ulpzero/core/math/trigonometric.hpp>
#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct CircularProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Circular function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Circular::sin: return each([](V x) { return math::sin(x); });
      case Circular::cos: return each([](V x) { return math::cos(x); });
      default: return each([](V x) { return math::tan(x); });
    }
  }
};

template <class T>
struct AngleProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Angle function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Angle::asin: return each([](V x) { return math::asin(x); });
      case Angle::acos: return each([](V x) { return math::acos(x); });
      default: return each([](V x) { return math::atan(x); });
    }
  }
};

template <class T>
struct BivariateProgram : CostlyProgram<T, T, T> {
  using V = Lanes<T>;
  Bivariate function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Bivariate::hypot: return each([](V a, V b) { return math::hypot(a, b); });
      case Bivariate::atan2: return each([](V a, V b) { return math::atan2(a, b); });
      default: return each([](V a, V b) { return math::logaddexp(a, b); });
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Circular, with_floating_strip)
ULPZERO_PROGRAM(Angle, with_floating_strip)
ULPZERO_PROGRAM(Bivariate, with_floating_strip)
