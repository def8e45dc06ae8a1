// Cases for ops/optimize. The only input is the gradient: the outputs start from values of their
// own, so a benchmark's floor counts their writes and not their reads.
#pragma once

#include <ulpzero/ops/optimize/optimize.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// The state lies as the parameter does. With momentum, the buffer is the second output.
Case sgd_case(const Call& call, const SgdOptions& options);
Case adamw_case(const Call& call, const AdamWOptions& options);

/// `starts` are the outputs before the step.
void sgd_reference(const SgdOptions& options, const Tensor& grad,
                   const std::vector<Operand>& starts, std::vector<Answer>& answers);
void adamw_reference(const AdamWOptions& options, const Tensor& grad,
                     const std::vector<Operand>& starts, std::vector<Answer>& answers);

Family optimizer_family();
void add_optimizer_cases(Table& table);

}  // namespace ulpzero::conformance
