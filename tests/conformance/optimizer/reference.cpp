// The optimizers, from their declarations.
#include <array>

#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/tests/conformance/optimizer/optimizer.hpp>

namespace ulpzero::conformance {
namespace {

/// Calls step(g, p, state, state) for each element.
template <class C, class Step>
void update_as(const Tensor& grad, const std::vector<Operand>& starts, std::vector<Answer>& answers,
               const Step& step) {
  const Elements gradients(grad);
  std::vector<Buffer> buffers;
  std::vector<Elements> old;
  old.reserve(starts.size());
  for (const Operand& start : starts)
    old.emplace_back(buffers.emplace_back(Executor::host(), start).tensor());
  for_each_position(answers[0], [&](std::int64_t at) {
    std::array<C, 3> values{};
    for (std::size_t i = 0; i < old.size(); ++i) values[i] = decode<C>(grad.dtype, old[i].load(at));
    step(decode<C>(grad.dtype, gradients.load(at)), values[0], values[1], values[2]);
    for (std::size_t i = 0; i < old.size(); ++i)
      answers[i].set_bits(at, encode(grad.dtype, values[i]));
  });
}

template <class Step>
void update(const Tensor& grad, const std::vector<Operand>& starts, std::vector<Answer>& answers,
            const Step& step) {
  grad.dtype == DType::float64 ? update_as<double>(grad, starts, answers, step)
                               : update_as<float>(grad, starts, answers, step);
}

}  // namespace

void sgd_reference(const SgdOptions& options, const Tensor& grad,
                   const std::vector<Operand>& starts, std::vector<Answer>& answers) {
  const SgdOptions& o = options;
  update(grad, starts, answers, [&]<class C>(C g, C& p, C& b, C& /*unused*/) {
    if (o.weight_decay != 0) g = std::fma(C(o.weight_decay), p, g);
    if (o.momentum != 0) {
      b = o.first_step ? g : std::fma(C(o.momentum), b, C(1 - o.dampening) * g);
      g = o.nesterov ? std::fma(C(o.momentum), b, g) : b;
    }
    p = std::fma(-C(o.lr), g, p);
  });
}

void adamw_reference(const AdamWOptions& options, const Tensor& grad,
                     const std::vector<Operand>& starts, std::vector<Answer>& answers) {
  const AdamWOptions& o = options;
  const double first = 1 - math::pow(o.beta1, static_cast<double>(o.step));
  const double second = 1 - math::pow(o.beta2, static_cast<double>(o.step));
  update(grad, starts, answers, [&]<class C>(C g, C& p, C& m, C& v) {
    m = std::fma(C(o.beta1), m, C(1 - o.beta1) * g);
    v = std::fma(C(o.beta2), v, C(1 - o.beta2) * g * g);
    const C d = std::fma(std::sqrt(v), C(1 / std::sqrt(second)), C(o.eps));
    p = std::fma(-C(o.lr / first), m / d, C(1 - o.lr * o.weight_decay) * p);
  });
}

}  // namespace ulpzero::conformance
