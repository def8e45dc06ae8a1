#include <ulpzero/core/math/pow.hpp>
#include <ulpzero/ops/optimize/kernels.hpp>
#include <ulpzero/ops/optimize/update.hpp>
#include <ulpzero/ops/scalars.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class T, int states>
struct Sgd : UpdateProgram<T, states> {
  using V = Lanes<T>;
  T lr;
  T weight_decay;
  T momentum;
  T undamped;
  bool decay;
  bool nesterov;
  bool first_step;

  Sgd() = default;
  Sgd(const SgdOptions& options, bool with_decay)
      : lr(static_cast<T>(options.lr)),
        weight_decay(static_cast<T>(options.weight_decay)),
        momentum(static_cast<T>(options.momentum)),
        undamped(static_cast<T>(1 - options.dampening)),
        decay(with_decay),
        nesterov(options.nesterov),
        first_step(options.first_step) {}

  template <class... Buffer>
  ULPZERO_KERNEL void operator()(V& p, V g, Buffer&... buffer) const {
    if (decay) g = math::fma(V(weight_decay), p, g);
    (accelerate(g, buffer), ...);
    p = math::fma(V(-lr), g, p);
  }

  ULPZERO_KERNEL void accelerate(V& g, V& b) const {
    b = first_step ? g : math::fma(V(momentum), b, g * undamped);
    g = nesterov ? math::fma(V(momentum), b, g) : b;
  }
};

template <class T>
struct AdamW : UpdateProgram<T, 2> {
  using V = Lanes<T>;
  T beta1;
  T beta2;
  T rest1;
  T rest2;
  T unbias;
  T eps;
  T rate;
  T shrink;

  AdamW() = default;
  explicit AdamW(const AdamWOptions& options)
      : beta1(static_cast<T>(options.beta1)),
        beta2(static_cast<T>(options.beta2)),
        rest1(static_cast<T>(1 - options.beta1)),
        rest2(static_cast<T>(1 - options.beta2)),
        unbias(static_cast<T>(1 / math::sqrt(correction(options.beta2, options.step)))),
        eps(static_cast<T>(options.eps)),
        rate(static_cast<T>(options.lr / correction(options.beta1, options.step))),
        shrink(static_cast<T>(1 - options.lr * options.weight_decay)) {}

  static double correction(double beta, Index step) {
    return 1 - math::pow(beta, static_cast<double>(step));
  }

  ULPZERO_KERNEL void operator()(V& p, const V& g, V& m, V& v) const {
    m = math::fma(V(beta1), m, g * rest1);
    v = math::fma(V(beta2), v, g * rest2 * g);
    p = math::fma(V(-rate), m / math::fma(math::sqrt(v), V(unbias), V(eps)), p * shrink);
  }
};

/// Runs the program that these arguments make in the standard floating-point mode.
template <class Program, class... Arguments>
void update(const Call& call, const ElementwiseProblem& problem, const Arguments&... arguments) {
  Program program;
  in_standard_mode([&] { program = Program(arguments...); });
  run_elementwise(call, problem, program);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void OptimizeKernels<this_side>::sgd(const Call& call, const ElementwiseProblem& problem,
                                     const SgdOptions& options, bool momentum, bool decay) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    using T = TypeIn<decltype(type)>;
    momentum ? update<Sgd<T, 1>>(call, problem, options, decay)
             : update<Sgd<T, 0>>(call, problem, options, decay);
  });
}

template <>
void OptimizeKernels<this_side>::adamw(const Call& call, const ElementwiseProblem& problem,
                                       const AdamWOptions& options) {
  with_floating_strip(problem.dtype(0), [&](auto type) {
    update<AdamW<TypeIn<decltype(type)>>>(call, problem, options);
  });
}

}  // namespace ulpzero::detail
