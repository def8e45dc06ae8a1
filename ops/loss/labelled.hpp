#pragma once

#include <cstdint>

#include <ulpzero/ops/loss/kernels.hpp>
#include <ulpzero/ops/schedules/row_values.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Rows whose labels have been checked, as scalar code reads them. `at` is a row's offsets.
template <class C>
struct LabelledRows {
  Classes classes;
  Floats<C> tensors[labelled_operands];

  LabelledRows() = default;
  LabelledRows(const Classes& shared, const PerRow& per_row) : classes(shared), tensors{} {
    for (int i = 0; i < labelled_operands; ++i) tensors[i] = {per_row.tensors[i]};
  }

  /// Negative if the row is ignored.
  ULPZERO_KERNEL Index label(const Index* at) const {
    const RowTensor& labels = tensors[of_labels];
    const Index value = labels.dtype == DType::int64
                            ? static_cast<const std::int64_t*>(labels.data)[at[of_labels]]
                            : static_cast<const std::int32_t*>(labels.data)[at[of_labels]];
    return value == classes.ignore_index ? -1 : value;
  }

  [[nodiscard]] ULPZERO_KERNEL C weight(Index label) const {
    return Floats<C>{classes.weight}.load_or(label * classes.weight_stride, 1);
  }

  ULPZERO_KERNEL Index place(const Index* at, Index label) const {
    return at[of_scores] + label * classes.stride;
  }

  ULPZERO_KERNEL C score(const Index* at, Index label) const {
    return tensors[of_scores].load(place(at, label));
  }

  ULPZERO_KERNEL C upstream(const Index* at) const {
    const C grad = tensors[of_grad].load_or(at[of_grad], 1);
    const auto* const total = static_cast<const C*>(classes.label_weight);
    return total != nullptr ? grad / *total : grad;
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
