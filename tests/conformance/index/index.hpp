// Cases for ops/index.
#pragma once

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// `call.shape` is the table's, for `take_gradient` too.
Case indexing(const Call& call, const Operand& indices);

void take_reference(const Tensor& table, const Tensor& indices, int axis, Answer& answer);
void take_gradient_reference(const Tensor& grad, const Tensor& indices, int axis, Answer& answer);

Family index_family();
void add_index_cases(Table& table);
void add_index_workloads(Table& table);

}  // namespace ulpzero::conformance
