// The gradients of the norms and losses, against central differences of their forward operators.
#include <functional>

#include <ulpzero/ops/loss/cross_entropy.hpp>
#include <ulpzero/ops/loss/mse_loss.hpp>
#include <ulpzero/ops/normalize/batch_norm.hpp>
#include <ulpzero/ops/normalize/layer_norm.hpp>
#include <ulpzero/tests/unit/derivatives.hpp>

namespace ulpzero::conformance {
namespace {

const Dims shape{4, 5, 3};

/// The tensors of a norm whose weight and statistics have these shapes.
struct Norm {
  Norm(const Dims& affine, const Dims& rows)
      : weight(make(affine)),
        bias(make(affine)),
        mean(make(rows)),
        spread(make(rows, between(0.5, 2))),
        gradients{make(shape), make(affine), make(affine)} {}

  void check(const std::function<void()>& forward, const std::function<void()>& backward) const {
    forward();
    backward();
    check_derivative(forward, out, grad, x, *gradients.x);
    check_derivative(forward, out, grad, weight, *gradients.weight);
    check_derivative(forward, out, grad, bias, *gradients.bias);
  }

  Arena make;
  Tensor x = make(shape);
  Tensor out = make(shape);
  Tensor grad = make(shape);
  Tensor weight;
  Tensor bias;
  Tensor mean;
  Tensor spread;
  NormGradients gradients;
};

TEST_SUITE("gradients are derivatives" * doctest::skip(!is_built(DType::float64))) {
  TEST_CASE("layer_norm and rms_norm") {
    const Executor exec = Executor::host();
    const Axes axes{1, 2};
    const Norm n({5, 3}, {4});
    n.check([&] { layer_norm(exec, n.x, n.out, {axes, 0.1, n.weight, n.bias, n.mean, n.spread}); },
            [&] {
              layer_norm_gradient(exec, n.grad, n.x, n.mean, n.spread, n.gradients,
                                  {axes, n.weight});
            });
    n.check([&] { rms_norm(exec, n.x, n.out, {axes, 0.1, n.weight, n.bias, n.spread}); },
            [&] { rms_norm_gradient(exec, n.grad, n.x, n.spread, n.gradients, {axes, n.weight}); });
  }

  TEST_CASE("batch_norm") {
    const Executor exec = Executor::host();
    const Norm n({5}, {5});
    const BatchNormGradientOptions options{1, 0.1, n.weight};
    n.check(
        [&] {
          batch_norm_inference(exec, n.x, n.mean, n.spread, n.out, {1, 0.1, n.weight, n.bias});
        },
        [&] {
          batch_norm_inference_gradient(exec, n.grad, n.x, n.mean, n.spread, n.gradients, options);
        });
    n.check(
        [&] { batch_norm(exec, n.x, n.out, {1, 0.1, n.weight, n.bias, n.mean, n.spread}); },
        [&] { batch_norm_gradient(exec, n.grad, n.x, n.mean, n.spread, n.gradients, options); });
  }

  TEST_CASE("the losses") {
    const Executor exec = Executor::host();
    for (const auto reduction : {LossReduction::none, LossReduction::sum, LossReduction::mean}) {
      CAPTURE(static_cast<int>(reduction));
      const bool each = reduction == LossReduction::none;
      Arena make;
      const Tensor x = make(shape);
      const Tensor gradient = make(shape);

      const Tensor target = make(shape);
      Tensor loss = make(each ? shape : Dims{});
      Tensor grad = make(loss.shape);
      mse_loss_gradient(exec, grad, x, target, gradient, {reduction});
      check_derivative([&] { mse_loss(exec, x, target, loss, {reduction}); }, loss, grad, x,
                       gradient);

      const Tensor labels = make({4, 3}, steps(0, 1, 1, 5), DType::int64);
      loss = make(each ? labels.shape : Dims{});
      grad = make(loss.shape);
      for (const auto& weight : {std::optional<ConstTensor>(), {make({5}, between(0.5, 2))}}) {
        const NllLossOptions plain{weight, 2, reduction};
        nll_loss_gradient(exec, grad, labels, gradient, plain);
        check_derivative([&] { nll_loss(exec, x, labels, loss, plain); }, loss, grad, x, gradient);
        for (const double smoothing : {0.0, 0.3}) {
          const CrossEntropyOptions options{weight, 2, reduction, smoothing};
          cross_entropy_gradient(exec, grad, x, labels, gradient, options);
          check_derivative([&] { cross_entropy(exec, x, labels, loss, options); }, loss, grad, x,
                           gradient);
        }
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
