// The elementwise schedule, for programs that update a parameter and its state in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <ulpzero/ops/schedules/elementwise.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The base of a program for `run_elementwise`, on strips of T. It is called on lanes, as
/// `program(parameter, grad, state...)`, and changes all but `grad`.
template <class T, int states>
struct UpdateProgram {
  static constexpr bool light = true;
};

template <class Program, class T, int states>
struct UpdateKernel {
  using Shape = shapes::Strips<sizeof(T), 2 + states>;
  using bounds = Shape;
  static constexpr int size = Shape::values * lane_count;

  Program program;
  std::uint32_t iterations;
  Alarm unless;
  Access access[2 + states];

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    bool packs = access[0].packs != 0;
    for (int state = 0; state < states; ++state) packs = packs && access[2 + state].packs != 0;
    team.each([&](int group) {
      const std::uint32_t first = (static_cast<std::uint32_t>(task) * team.groups() + group) * size;
      if (first >= iterations) return;
      const auto count = static_cast<int>(lesser<std::uint32_t>(iterations - first, size));
      run({first, count, count == size && packs}, std::make_index_sequence<states>());
    });
  }

 private:
  using In = InStrip<T, Shape>;

  template <std::size_t... i>
  ULPZERO_KERNEL void run(const Stretch& at, std::index_sequence<i...> numbers) const {
    finish(at, numbers, In(access[0], at), In(access[1], at), In(access[2 + i], at)...);
  }

  template <std::size_t... i, class... State>
  ULPZERO_KERNEL void finish(const Stretch& at, std::index_sequence<i...> /*states*/,
                             In&& parameter, In&& grad, State&&... state) const {
    parameter.settle();
    grad.settle();
    (state.settle(), ...);
    // A strip may be the tensor's own memory, so the new state waits here until all is computed.
    [[maybe_unused]] Lanes<T> kept[greater(states, 1)][Shape::values];
    int next = 0;
    const auto step = [&](Lanes<T> p, const Lanes<T>& g, auto... s) {
      program(p, g, s...);
      ((kept[i][next] = s), ...);
      ++next;
      return p;
    };
    write(0, at, step, parameter, grad, state...);
    (write_kept(2 + i, at, kept[i]), ...);
  }

  ULPZERO_KERNEL void write_kept(int operand, const Stretch& at, const Lanes<T>* values) const {
    write(operand, at, [&] { return *values++; });
  }

  template <class F, class... Inputs>
  ULPZERO_KERNEL void write(int operand, const Stretch& at, const F& f, const Inputs&... in) const {
    OutStrip<T, Shape> out(access[operand], at);
    for_values(f, out, in...);
    out.store();
  }
};

template <class Program, class T, int states>
UpdateKernel<Program, T, states> kernel_for(const UpdateProgram<T, states>& program);

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
