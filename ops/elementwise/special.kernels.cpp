#include <ulpzero/core/math/erf.hpp>
#include <ulpzero/core/math/gamma.hpp>
#include <ulpzero/core/math/logistic.hpp>
#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct SpecialProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Special function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Special::erf: return each([](V x) { return math::erf(x); });
      case Special::erfc: return each([](V x) { return math::erfc(x); });
      case Special::erfinv: return each([](V x) { return math::erfinv(x); });
      default: return each([](V x) { return math::gelu(x); });
    }
  }
};

template <class T>
struct GammaProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Gamma function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    for_values([](V x) { return math::tgamma(x); }, strips...);
  }
};

template <class T>
struct SlopeProgram : CostlyProgram<T, T, T> {
  using V = Lanes<T>;
  Slope function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Slope::silu: return each([](V grad, V x) { return grad * math::silu_slope(x); });
      case Slope::gelu: return each([](V grad, V x) { return grad * math::gelu_slope(x); });
      default: return each([](V grad, V x) { return grad * math::gelu_tanh_slope(x); });
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Special, with_floating_strip)
ULPZERO_PROGRAM(Gamma, with_floating_strip)
ULPZERO_PROGRAM(Slope, with_floating_strip)
