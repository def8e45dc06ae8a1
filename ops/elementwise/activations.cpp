#include <ulpzero/ops/elementwise/activations.hpp>

#include <ulpzero/ops/elementwise/apply.hpp>

namespace ulpzero {

using namespace detail;  // NOLINT(google-build-using-namespace)

ULPZERO_UNARY(relu, Unary::relu, numbers)
ULPZERO_UNARY(sigmoid, Exponential::sigmoid, floating)
ULPZERO_UNARY(silu, Exponential::silu, floating)

void gelu(Executor exec, const ConstTensor& x, const Tensor& out, const GeluOptions& options) {
  const auto run = [&](auto function) {
    apply("gelu", function, Takes::floating, exec, {{"x", x}}, out);
  };
  options.approximate ? run(Exponential::gelu_tanh) : run(Special::gelu);
}

void relu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                   const Tensor& out) {
  apply("relu_gradient", Binary::relu_gradient, Takes::floating, exec, {{"grad", grad}, {"x", x}},
        out);
}

void sigmoid_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                      const Tensor& out) {
  apply("sigmoid_gradient", Binary::sigmoid_gradient, Takes::floating, exec,
        {{"grad", grad}, {"y", y}}, out);
}

void tanh_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& y,
                   const Tensor& out) {
  apply("tanh_gradient", Binary::tanh_gradient, Takes::floating, exec, {{"grad", grad}, {"y", y}},
        out);
}

void silu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x,
                   const Tensor& out) {
  apply("silu_gradient", Slope::silu, Takes::floating, exec, {{"grad", grad}, {"x", x}}, out);
}

void gelu_gradient(Executor exec, const ConstTensor& grad, const ConstTensor& x, const Tensor& out,
                   const GeluOptions& options) {
  apply("gelu_gradient", options.approximate ? Slope::gelu_tanh : Slope::gelu, Takes::floating,
        exec, {{"grad", grad}, {"x", x}}, out);
}

}  // namespace ulpzero
