// The schedule of reductions and of operators that normalize rows: run_rows.
#pragma once

#include <cstddef>
#include <optional>

#include <ulpzero/ops/schedules/row_kernel.hpp>
#include <ulpzero/ops/schedules/row_skewed.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program>
using ShapesFor = shapes::Rows<sizeof(typename Program::Input), RowInputs<Program>::early,
                               sizeof(typename Program::template Fold<0>::Term)>;

template <class Program, class... Shapes>
class RowRunner {
 public:
  RowRunner(Call& call, const RowProblem& problem, const Program& program,
            ShapeList<Shapes...> /*shapes*/)
      : call_(call), problem_(problem), program_(program), plan_(make_plan(call, problem)) {}

  void run() {
    constexpr int passes = Program::passes;
    Workspace* const shared = problem_.workspace;
    if (shared != nullptr && shared->measuring()) {
      shared->rows_bytes = greater(shared->rows_bytes, plan_.scratch_bytes);
      return;
    }
    if (plan_.later.empty()) return launch_first("rows", {0, passes, true});

    std::byte* const scratch = shared != nullptr ? shared->rows : call_.lease(plan_.scratch_bytes);
    const auto totals_at = [&](Index offset) { return reinterpret_cast<Total*>(scratch + offset); };
    Step step{.first_pass = 0, .last_pass = 0, .finish = false};
    step.stats = totals_at(plan_.stats_offset);
    step.rows = plan_.kept.iterations();
    const auto leave_partials = [&](const RowCut& cut, bool leave) {
      step.partials_in = step.partials_out;
      step.partials_out = leave ? totals_at(cut.partials_offset) : nullptr;
      step.partial_row_stride = cut.partial_row_stride;
      step.partial_chunk_stride = cut.partial_chunk_stride;
    };

    int last = passes - 1;
    while (last >= 0 && program_.skips(last)) --last;
    for (int pass = 0; pass <= last; ++pass) {
      if (program_.skips(pass)) continue;
      step.first_pass = pass;
      step.last_pass = pass + 1;
      leave_partials(plan_.first, true);
      launch_first("chunks", step);
      for (const RowCut& cut : plan_.later) {
        leave_partials(cut, cut.chunks > 1);
        step.finish =
            cut.chunks == 1 && pass == last && (!Program::per_element || Program::row_hooks);
        launch_cut<Partials>("totals", cut, step);
      }
    }
    if (Program::per_element && problem_.has(row_output)) {
      step.first_pass = passes;
      step.finish = true;
      launch_first("results", step);
    }
  }

 private:
  using Total = typename Program::Total;
  using Step = RowStep<Total>;
  using Partials = RowKernel<Program, shapes::Partials, true>;
  using SkewedShape = typename ShapesFor<Program>::Skewed;
  using Skewed = SkewedKernel<Program, SkewedShape>;
  /// Where order is free, the planner simply puts the contiguous axis last.
  static constexpr bool may_skew = Program::tuned && !Program::any_order && !Program::per_element;

  template <class Kernel>
  static ShapeFacts facts_of(const Call& call) {
    using Shape = typename Kernel::bounds;
    return {Shape::sets,
            Shape::slots,
            Shape::pack,
            Shape::held,
            Shape::in_registers,
            Shape::shortest,
            kernel_groups<Kernel>(call)};
  }

  static RowPlan make_plan(const Call& call, const RowProblem& problem) {
    const ShapeFacts choices[] = {facts_of<RowKernel<Program, Shapes>>(call)...};
    std::optional<ShapeFacts> skewed;
    if constexpr (may_skew) skewed = facts_of<Skewed>(call);
    return plan_rows(call, problem,
                     {.element_bytes = sizeof(typename Program::Input),
                      .total_bytes = sizeof(Total),
                      .passes = Program::passes,
                      .per_element = Program::per_element,
                      .any_order = Program::any_order,
                      .numbered = Program::row_hooks,
                      .any_span = shapes::any_span,
                      .max_tiles = 1 << (Program::ordered ? shapes::counter_levels : 15),
                      .shapes = choices,
                      .partials = facts_of<Partials>(call),
                      .skewed = skewed,
                      .skewed_block = Skewed::block});
  }

  template <class Kernel>
  void launch_cut(const char* phase, const RowCut& cut, const Step& step) const {
    const Kernel kernel{{RowGeometry<Kernel::N>(cut), program_, RowInputs<Program>(problem_),
                         static_cast<decltype(Kernel::out)>(problem_.out)},
                        step};
    const Index elements = plan_.kept.iterations() * kernel.geometry.length;
    const int groups = cut.groups();
    launch(call_, {phase, cut.tasks(), groups, kernel.scratch_bytes(groups), elements}, kernel);
  }

  void launch_first(const char* phase, const Step& step) const {
    if constexpr (may_skew) {
      if (plan_.skewed) {
        return launch_skewed<Program, SkewedShape>(call_, problem_, plan_, *plan_.skewed, program_,
                                                   step);
      }
    }
    int shape = 0;
    ((shape++ == plan_.first.shape
          ? launch_cut<RowKernel<Program, Shapes>>(phase, plan_.first, step)
          : void()),
     ...);
  }

  Call& call_;
  const RowProblem& problem_;
  const Program& program_;
  RowPlan plan_;
};

/// Runs a row program (see row_program.hpp) over every row.
template <class Program>
void run_rows(Call& call, const RowProblem& problem, const Program& program) {
  using Table = ShapesFor<Program>;
  using PerRow = std::conditional_t<(Program::passes > 1), typename Table::ManyPasses,
                                    typename Table::OnePass>;
  using PerElement =
      std::conditional_t<Program::row_hooks, typename Table::WithHooks, typename Table::PerElement>;
  using Tuned = std::conditional_t<Program::per_element, PerElement, PerRow>;
  using List = std::conditional_t<Program::tuned, Tuned, ShapeList<typename Table::General>>;
  RowRunner(call, problem, program, List{}).run();
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
