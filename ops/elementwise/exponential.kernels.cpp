#include <ulpzero/core/math/exp.hpp>
#include <ulpzero/core/math/expm1.hpp>
#include <ulpzero/core/math/hyperbolic.hpp>
#include <ulpzero/core/math/log.hpp>
#include <ulpzero/core/math/logarithms.hpp>
#include <ulpzero/core/math/logistic.hpp>
#include <ulpzero/core/math/roots.hpp>
#include <ulpzero/ops/elementwise/program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T>
struct ExponentialProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Exponential function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Exponential::exp: return each([](V x) { return math::exp(x); });
      case Exponential::expm1: return each([](V x) { return math::expm1(x); });
      case Exponential::tanh: return each([](V x) { return math::tanh(x); });
      case Exponential::sigmoid: return each([](V x) { return math::sigmoid(x); });
      case Exponential::silu: return each([](V x) { return math::silu(x); });
      default: return each([](V x) { return math::gelu_tanh(x); });
    }
  }
};

template <class T>
struct LogarithmProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Logarithm function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Logarithm::log: return each([](V x) { return math::log(x); });
      case Logarithm::log1p: return each([](V x) { return math::log1p(x); });
      case Logarithm::log2: return each([](V x) { return math::log2(x); });
      case Logarithm::log10: return each([](V x) { return math::log10(x); });
      case Logarithm::rsqrt: return each([](V x) { return math::rsqrt(x); });
      default: return each([](V x) { return math::cbrt(x); });
    }
  }
};

template <class T>
struct HyperbolicProgram : CostlyProgram<T, T> {
  using V = Lanes<T>;
  Hyperbolic function;

  template <class... Strips>
  ULPZERO_KERNEL void operator()(Strips&... strips) const {
    const auto each = [&](const auto& f) { for_values(f, strips...); };
    switch (function) {
      case Hyperbolic::sinh: return each([](V x) { return math::sinh(x); });
      case Hyperbolic::cosh: return each([](V x) { return math::cosh(x); });
      case Hyperbolic::asinh: return each([](V x) { return math::asinh(x); });
      case Hyperbolic::acosh: return each([](V x) { return math::acosh(x); });
      default: return each([](V x) { return math::atanh(x); });
    }
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

ULPZERO_PROGRAM(Exponential, with_floating_strip)
ULPZERO_PROGRAM(Logarithm, with_floating_strip)
ULPZERO_PROGRAM(Hyperbolic, with_floating_strip)
