// ops/elementwise/activations.hpp: the scalar templates give the bits, and the C library the
// bounds.
#include <ulpzero/ops/elementwise/activations.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include <ulpzero/core/math/erf.hpp>
#include <ulpzero/core/math/logistic.hpp>
#include <ulpzero/tests/conformance/elementwise/formulas.hpp>
#include <ulpzero/tests/conformance/elementwise/operator.hpp>

namespace ulpzero::conformance {
namespace {

using std::numbers::inv_sqrtpi_v;
using std::numbers::sqrt2_v;

// Each activation is x * gate(x). `part` says how far out its tail still matters, for `tamed`.

struct Logistic {
  static constexpr double part = 1;
  template <class P>
  static P gate(P x) {
    return 1 / (1 + std::exp(-x));
  }
  template <class P>
  static P gate_slope(P x) {
    return gate(x) * gate(-x);
  }
};

struct Gaussian {
  static constexpr double part = 0.08;
  template <class P>
  static P gate(P x) {
    return std::erfc(-x / sqrt2_v<P>) / 2;
  }
  template <class P>
  static P gate_slope(P x) {
    return std::exp(-x * x / 2) * inv_sqrtpi_v<P> / sqrt2_v<P>;
  }
};

/// (1 + tanh(u)) / 2 is the logistic function of 2u.
struct Approximate {
  static constexpr double part = 0.08;
  template <class P>
  static constexpr P linear = 2 * sqrt2_v<P> * inv_sqrtpi_v<P>;
  template <class P>
  static constexpr P cubic = linear<P> * static_cast<P>(0.044715L);
  template <class P>
  static P twice_u(P x) {
    return tamed(x * (linear<P> + cubic<P> * x * x));
  }
  template <class P>
  static P gate(P x) {
    return Logistic::gate(twice_u(x));
  }
  template <class P>
  static P gate_slope(P x) {
    return Logistic::gate_slope(twice_u(x)) * (linear<P> + 3 * cubic<P> * x * x);
  }
};

template <class Gate>
constexpr auto activation = [](auto x) {
  const auto near = tamed(x, Gate::part);
  return (x < 0 ? near : x) * Gate::gate(near);
};

template <class Gate>
constexpr auto gradient = [](auto grad, auto x) {
  const auto near = tamed(x, Gate::part);
  return grad * (Gate::gate(near) + near * Gate::gate_slope(near));
};

/// A slope's error is absolute around its zero, and where it underflows.
constexpr auto floor_of_gradient = [](auto grad, auto x) {
  return grad * (x >= -2 && x <= -0.5 ? 0.125 : std::numeric_limits<Narrower<decltype(x)>>::min());
};

Operator::Run run_gelu(bool approximate) {
  return [=](Executor exec, const Arguments& x, const Tensor& out) {
    gelu(exec, *x[0]->tensor(), out, {approximate});
  };
}

Operator::Run run_gelu_gradient(bool approximate) {
  return [=](Executor exec, const Arguments& x, const Tensor& out) {
    gelu_gradient(exec, *x[0]->tensor(), *x[1]->tensor(), out, {approximate});
  };
}

}  // namespace

void add_activations(Operators& all) {
  all.emplace_back("relu", relu).numbers([](auto x) { return larger(x, decltype(x){0}); });
  all.emplace_back("sigmoid", sigmoid)
      .floats([](auto x) { return math::sigmoid(x); })
      .within(3, [](auto x) { return Logistic::gate(tamed(x)); });
  all.emplace_back("silu", silu)
      .floats([](auto x) { return math::silu(x); })
      .within(4, activation<Logistic>);
  all.emplace_back("gelu", 1, run_gelu(false))
      .floats([](auto x) { return math::gelu(x); })
      .within(5, activation<Gaussian>);
  all.emplace_back("gelu", 1, run_gelu(true))
      .in_form("tanh")
      .floats([](auto x) { return math::gelu_tanh(x); })
      .within(4, activation<Approximate>);

  all.emplace_back("relu_gradient", relu_gradient).floats([](auto grad, auto x) {
    return x <= 0 ? 0 : grad;
  });
  all.emplace_back("sigmoid_gradient", sigmoid_gradient)
      .floats([](auto grad, auto y) { return grad * (y * (1 - y)); })
      .on(normal(), between(0, 1));
  all.emplace_back("tanh_gradient", tanh_gradient)
      .floats([](auto grad, auto y) { return grad * std::fma(-y, y, decltype(y){1}); })
      .on(normal(), between(-1, 1));
  // Each has the bound of its slope, and one more rounding.
  all.emplace_back("silu_gradient", silu_gradient)
      .floats([](auto grad, auto x) { return grad * math::silu_slope(x); })
      .within(8.5, gradient<Logistic>)
      .or_ulps_of(floor_of_gradient);
  all.emplace_back("gelu_gradient", 2, run_gelu_gradient(false))
      .floats([](auto grad, auto x) { return grad * math::gelu_slope(x); })
      .within(5.5, gradient<Gaussian>)
      .or_ulps_of(floor_of_gradient);
  all.emplace_back("gelu_gradient", 2, run_gelu_gradient(true))
      .in_form("tanh")
      .floats([](auto grad, auto x) { return grad * math::gelu_tanh_slope(x); })
      .within(8.5, gradient<Approximate>)
      .or_ulps_of(floor_of_gradient);
}

}  // namespace ulpzero::conformance
