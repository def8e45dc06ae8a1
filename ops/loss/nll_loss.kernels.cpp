#include <ulpzero/ops/loss/labelled.hpp>
#include <ulpzero/ops/schedules/elementwise.hpp>
#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

template <class C>
struct Nll {
  LabelledRows<C> rows;

  ULPZERO_KERNEL C fetch(Index /*row*/, const Index* at) const {
    const Index label = rows.label(at);
    return label < 0 ? 0 : rows.weight(label) * (0 - rows.score(at, label));
  }
  ULPZERO_KERNEL void commit(Index /*row*/, const Index* at, C loss) const {
    rows.tensors[of_loss].store(at[of_loss], loss);
  }
};

template <class C>
struct NllGradient {
  LabelledRows<C> rows;

  ULPZERO_KERNEL Index fetch(Index /*row*/, const Index* at) const { return rows.label(at); }
  ULPZERO_KERNEL void commit(Index /*row*/, const Index* at, Index label) const {
    if (label < 0) return;
    rows.tensors[of_scores].store(rows.place(at, label),
                                  0 - rows.weight(label) * rows.upstream(at));
  }
};

template <template <class> class Body>
void for_labels(const Call& call, const PerRow& per_row, const Classes& classes) {
  with_floating_strip(classes.dtype, [&](auto type) {
    const Body<TypeIn<decltype(type)>> body{{classes, per_row}};
    run_map<labelled_operands, 1>(call, "pick", per_row.rows, body, classes.alarm);
  });
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void LossKernels<this_side>::nll(const Call& call, const PerRow& per_row, const Classes& classes) {
  for_labels<Nll>(call, per_row, classes);
}

template <>
void LossKernels<this_side>::nll_gradient(const Call& call, const PerRow& per_row,
                                          const Classes& classes) {
  for_labels<NllGradient>(call, per_row, classes);
}

}  // namespace ulpzero::detail
