// The schedule of operators that compute each element from the same element of their inputs:
// run_elementwise.
//
// Layouts and narrow types are resolved as a kernel runs, and a program may switch among many
// functions. So the code that is compiled is the sum of those three, and not their product.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <ulpzero/backends/strip.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The base of a program, with the types of its strips (see backends/strip.hpp). The program is
/// called as `program(out, in...)` on strips, and ends in `for_values(f, out, in...)`.
template <class Out, class... In>
struct ElementwiseProgram {
  static constexpr bool light = true;
};

/// The same for functions of more than a few instructions.
template <class Out, class... In>
struct CostlyProgram : ElementwiseProgram<Out, In...> {
  static constexpr bool light = false;
};

template <class Program, class Out, class... In>
struct ElementwiseKernel {
  static constexpr int operands = 1 + sizeof...(In);
  static constexpr bool wide =
      ((sizeof(Out) == 8) || ... || (sizeof(In) == 8 && std::is_arithmetic_v<In>));
  using Shape = shapes::Strips<wide ? 8 : 4, sizeof...(In)>;
  using bounds = Shape;
  static constexpr int size = Shape::values * lane_count;

  Program program;
  std::uint32_t iterations;
  Alarm unless;
  Access access[operands];

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    team.each([&](int group) {
      const std::uint32_t first = (static_cast<std::uint32_t>(task) * team.groups() + group) * size;
      if (first >= iterations) return;
      const auto count = static_cast<int>(lesser<std::uint32_t>(iterations - first, size));
      run({first, count, count == size && access[0].packs != 0}, std::index_sequence_for<In...>());
    });
  }

 private:
  template <std::size_t... i>
  ULPZERO_KERNEL void run(const Stretch& at, std::index_sequence<i...> /*inputs*/) const {
    finish(at, InStrip<In, Shape>(access[i + 1], at)...);
  }

  ULPZERO_KERNEL void finish(const Stretch& at, InStrip<In, Shape>&&... in) const {
    (in.settle(), ...);
    OutStrip<Out, Shape> out(access[0], at);
    program(out, in...);
    out.store();
  }
};

template <class Program, class Out, class... In>
ElementwiseKernel<Program, Out, In...> kernel_for(const ElementwiseProgram<Out, In...>& program);

/// Runs `program` for each element of the problem's output, unless an earlier kernel has raised the
/// alarm.
template <class Program>
void run_elementwise(const Call& call, const ElementwiseProblem& problem, const Program& program,
                     Alarm unless = {}) {
  using Kernel = decltype(kernel_for<Program>(program));
  struct Launcher final : ElementwiseLauncher {
    const Call& call;
    Kernel kernel;

    Launcher(const Call& of, const Program& program, Alarm unless)
        : call(of), kernel{program, 0, unless, {}} {}

    Access* operands() override { return kernel.access; }
    void launch(std::uint32_t iterations) override {
      kernel.iterations = iterations;
      const int groups = call.usual_groups(kernel_groups<Kernel>(call));
      const Index tasks = shift_up(iterations, Index{groups} * Kernel::size);
      const Index effort = Index{iterations} * (Program::light ? 1 : 4);
      // Narrow elements leave a team too little to do for the cost of starting it, so teams loop,
      // unless they must meet in the cache to transpose.
      const bool in_step = std::ranges::any_of(
          kernel.access, [](const Access& each) { return each.bytes > 2 || each.levels > 0; });
      kernel::launch(call, {"elements", tasks, groups, 0, effort, in_step}, kernel);
    }
  } launcher(call, program, unless);
  plan_elementwise(call, problem, Kernel::Shape::pack, launcher);
}

/// Calls f(std::type_identity<T>{}) with the type of strip, float or double, for a floating type.
template <class F>
void with_floating_strip(DType type, const F& f) {
  call_if_among<float, DType::float16, DType::bfloat16, DType::float32>(type, f);
  call_if_among<double, DType::float64>(type, f);
}

/// The same for integers and bool, with std::int32_t or std::int64_t.
template <class F>
void with_integer_strip(DType type, const F& f) {
  call_if_among<std::int32_t, DType::int32, DType::uint8, DType::boolean>(type, f);
  call_if_among<std::int64_t, DType::int64>(type, f);
}

template <class F>
void with_strip(DType type, const F& f) {
  is_floating(type) ? with_floating_strip(type, f) : with_integer_strip(type, f);
}

/// The same with the strip for any type's bits. Outputs may be int64 or bool in any build.
template <class F>
void with_bits_strip(DType type, const F& f) {
  size_of(type) == 8 ? f(std::type_identity<std::uint64_t>{})
                     : f(std::type_identity<std::uint32_t>{});
}

/// 1 where the mask holds and 0 elsewhere, for a strip of bool.
template <class Mask>
ULPZERO_KERNEL Lanes<std::uint32_t> truth(const Mask& mask) {
  return select(mask, Lanes<std::uint32_t>(1), Lanes<std::uint32_t>(0));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
