#include <ulpzero/ops/distributed/piece_kernels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions {
namespace {

template <class T>
struct PrefixSum : Accumulate<T, Add> {
  using Values = Lanes<Compute<T>>;
  static constexpr bool per_element = true;

  ULPZERO_KERNEL static auto result(const Values& prefix, const Values* /*stats*/) {
    return encode<typename PrefixSum::Output>(prefix);
  }
};

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions

namespace ulpzero::detail {

using namespace kernel;      // NOLINT(google-build-using-namespace)
using namespace reductions;  // NOLINT(google-build-using-namespace)

template <>
PieceFacts PieceKernels<this_side>::facts(const Call& call, const Formula& formula, bool scan) {
  PieceFacts facts{0, 1 << shapes::counter_levels, 1, shapes::any_span};
  with_program(formula, [&](auto program) {
    using Program = decltype(program);
    facts.values = PieceShape<Program>::values;
    const int groups = lesser(kernel_groups<FoldPieces<Program, 0>>(call),
                              kernel_groups<FoldPieces<Program, Program::passes - 1>>(call));
    if (!scan) facts.groups = call.usual_groups(groups);
  });
  return facts;
}

template <>
void PieceKernels<this_side>::fold(const Call& call, const PiecePlan& plan, const Formula& formula,
                                   int pass, const void* stats, void* totals) {
  with_program(formula, [&](auto program) {
    using Program = decltype(program);
    using Total = typename Program::Total;
    const PieceTiles<Program> tiles(plan, program);
    const Work work =
        tiles.work("pieces", plan.groups, plan.groups * plan.rows.set_rows * int{sizeof(Total)});
    const auto* const in = static_cast<const Total*>(stats);
    auto* const out = static_cast<Total*>(totals);
    if (pass == 0) return launch(call, work, FoldPieces<Program, 0>{tiles, in, out});
    launch(call, work, FoldPieces<Program, Program::passes - 1>{tiles, in, out});
  });
}

template <>
void PieceKernels<this_side>::scan(const Call& call, const PiecePlan& plan, const void* subtrees,
                                   bool exclusive) {
  with_type(plan.problem.dtype, [&](auto type) {
    using Program = PrefixSum<TypeIn<decltype(type)>>;
    const ScanPieces<Program> scan{
        {plan, Program{}}, static_cast<const typename Program::Total*>(subtrees), exclusive};
    launch(call, scan.work("scan", 1, 0), scan);
  });
}

}  // namespace ulpzero::detail
