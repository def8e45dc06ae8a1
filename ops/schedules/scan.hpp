// The schedule of prefix folds along one axis: run_scan.
//
// A scan program has the element types `Input` and `Output`, a `Fold` from folds.hpp, and over
// lanes:
//
//   term(word)     What an element adds to the fold.
//   result(total)  The word to store for a prefix.
//   start()        The total that stands for the empty prefix of an exclusive scan.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/scan_kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Shape, class Program>
void run_scan_as(Call& call, const ScanProblem& problem, const Program& program) {
  using Kernel = ScanKernel<Program, Shape>;
  using Input = typename Kernel::Input;
  using Output = typename Kernel::Output;
  ScanPlan plan = plan_scan(call, problem,
                            {.slots = Shape::slots,
                             .pack = Shape::pack,
                             .sets = Shape::sets,
                             .layered = Shape::layered,
                             .any_span = shapes::any_span,
                             .in_registers = Shape::in_registers,
                             .groups = kernel_groups<Kernel>(call),
                             .in_bytes = sizeof(Input),
                             .out_bytes = sizeof(Output),
                             .total_bytes = sizeof(typename Kernel::Total)});
  if (plan.geometry.chained) {
    // Cleared on the device in every call, so that a captured graph can be replayed.
    const Index words = plan.geometry.board.size();
    void* const board = call.lease(words * Index{sizeof(std::uint64_t)});
    run_fill(call, Tensor(board, DType::int64, {words}), 0);
    plan.geometry.board.words = static_cast<std::uint64_t*>(board);
  }
  launch(call, plan.work,
         Kernel{program, static_cast<const Input*>(problem.in), static_cast<Output*>(problem.out),
                plan.geometry});
}

template <class Program>
void run_scan(Call& call, const ScanProblem& problem, const Program& program) {
  constexpr int in_bytes = sizeof(typename Program::Input);
  using Shapes = shapes::Scan<in_bytes, sizeof(typename Program::Fold::Total)>;
  if (scans_in_packs(problem, Shapes::Packs::pack, in_bytes, sizeof(typename Program::Output))) {
    return run_scan_as<typename Shapes::Packs>(call, problem, program);
  }
  run_scan_as<typename Shapes::General>(call, problem, program);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
