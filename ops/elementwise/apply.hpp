// What the front ends of elementwise operators have in common.
#pragma once

#include <initializer_list>
#include <optional>

#include <ulpzero/ops/broadcast.hpp>
#include <ulpzero/ops/elementwise/kernels.hpp>

namespace ulpzero::detail {

template <class Function>
void run_function(const Call& call, const ElementwiseProblem& problem, Function function) {
  on_side<ElementwiseKernels>(call, [&](auto kernels) { kernels.run(call, problem, function); });
}

/// A whole call: the checks of `check_elementwise`, then the kernel.
template <class Function>
void apply(const char* op, Function function, Takes takes, Executor exec,
           std::initializer_list<Argument> inputs, const Tensor& out,
           std::optional<DType> result = {}) {
  const Call call(op, exec);
  run_function(call, check_elementwise(call, inputs, takes, out, result), function);
}

}  // namespace ulpzero::detail

// Each defines the operator of this name, as a function from a list in kernels.hpp.
#define ULPZERO_UNARY(name, function, takes)                                             \
  void name(Executor exec, const ConstTensor& x, const Tensor& out) {                    \
    detail::apply(#name, detail::function, detail::Takes::takes, exec, {{"x", x}}, out); \
  }
#define ULPZERO_BINARY(name, function, takes)                                                    \
  void name(Executor exec, const TensorOrScalar& x1, const TensorOrScalar& x2,                   \
            const Tensor& out) {                                                                 \
    detail::apply(#name, detail::function, detail::Takes::takes, exec, {{"x1", x1}, {"x2", x2}}, \
                  out);                                                                          \
  }
