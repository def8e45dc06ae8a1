#include <ulpzero/core/formats.hpp>
#include <ulpzero/ops/reduce/kernels.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/rows.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// Folds a flag for each element. Elements are told from zero by their bits, so one kernel serves
/// every type of a width.
template <class T, class Out, class Fold>
struct FoldFlags : RowProgram<T, Out, Fold> {
  using Flags = Lanes<typename Fold::Term>;
  using Item = Lanes<unsigned>;
  Word<T> significant;
  unsigned invert;  ///< 1 to flag the zeros, and negate the result.

  ULPZERO_KERNEL Item read(const Lanes<Word<T>>* words) const {
    return select((words[0] & significant) == Word<T>{0}, Item(invert), Item(invert ^ 1U));
  }
  ULPZERO_KERNEL static Flags term(Pass<0> /*pass*/, const Item& flag, const Flags* /*stats*/) {
    return convert<typename Fold::Term>(flag);
  }
  ULPZERO_KERNEL Flags result(const Flags* stats) const { return stats[0] ^ invert; }
};

template <class Out, class Fold>
void fold_flags(Call& call, const RowProblem& rows, bool invert) {
  with_width(rows.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    const auto significant = static_cast<Word<T>>(~format_of(rows.dtype).sign);
    run_rows(call, rows, FoldFlags<T, Out, Fold>{{}, significant, invert ? 1U : 0U});
  });
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void ReduceKernels<this_side>::count_nonzero(Call& call, const RowProblem& rows) {
  fold_flags<Index, Add<std::uint64_t>>(call, rows, false);
}

template <>
void ReduceKernels<this_side>::any_or_all(Call& call, const RowProblem& rows, bool all) {
  fold_flags<bool, Largest<unsigned>>(call, rows, all);
}

}  // namespace ulpzero::detail
