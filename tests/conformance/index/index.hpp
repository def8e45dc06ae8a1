// Cases for ops/index.
#pragma once

#include <optional>
#include <span>

#include <ulpzero/ops/index/scatter.hpp>
#include <ulpzero/tests/conformance/elements.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// For take, take_gradient and index_add. `call.shape` is always the table's. The inputs are the
/// values, the indices and, for index_add, the old output.
Case indexing(const Call& call, const Operand& indices);

/// The same call through an IndexPlan. Its keys, if any, are the last input.
Case planned(Case c, const std::optional<Operand>& keys = {});

/// Indices of both signs into an axis of this length.
Operand anywhere(const Dims& shape, std::int64_t length, DType type = DType::int64,
                 const Layout& layout = {});

/// The start of a case that takes these indices, along `axis` unless the call names one.
Case with_indices(Call call, int axis, const Operand& indices);

/// Makes the output an input too, which holds `call.values`.
void update_in_place(Case& c, const Call& call);

// What the references share.

/// The index at a position, counted from the front.
std::int64_t row_at(const Elements& indices, DType type, std::int64_t i, std::int64_t length);
void copy_into(Answer& answer, const Tensor& old);
/// Sets an element to the fold of some terms, and of its old value if that takes part.
void set_fold(Answer& answer, std::int64_t position, ScatterReduction reduce,
              std::span<const Bits> terms, std::optional<Bits> old);

void take_reference(const Tensor& table, const Tensor& indices, int axis, Answer& answer);
/// take_gradient or, with an old output, index_add.
void sum_reference(const Tensor& source, const Tensor& indices, const Tensor* keys,
                   const Tensor* old, int axis, Answer& answer);

Family index_family();
void add_index_cases(Table& table);
void add_planned_cases(Table& table);
void add_index_workloads(Table& table);

}  // namespace ulpzero::conformance
