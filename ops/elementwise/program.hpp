// Joins a list of functions in kernels.hpp to its program.
#pragma once

#include <ulpzero/ops/elementwise/kernels.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>

/// Runs the functions of `List` through `ListProgram<T>{{}, function}`, where `with_strip` picks T
/// from the type of the first input.
#define ULPZERO_PROGRAM(List, with_strip)                                    \
  template <>                                                                \
  template <>                                                                \
  void ulpzero::detail::ElementwiseKernels<ulpzero::kernel::this_side>::run( \
      const Call& call, const ElementwiseProblem& problem, List function) {  \
    kernel::with_strip(problem.dtype(1), [&](auto type) {                    \
      using Program = kernel::List##Program<kernel::TypeIn<decltype(type)>>; \
      kernel::run_elementwise(call, problem, Program{{}, function});         \
    });                                                                      \
  }
