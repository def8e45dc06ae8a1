// Cases for ops/normalize.
#pragma once

#include <optional>
#include <string>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// `y_layout` is that of a gradient's second input, if it differs from the first's.
Case normalization(const Call& call, const std::optional<Layout>& y_layout = {});

void normalize_reference(const std::string& op, const Tensors& inputs, const Dims& axes,
                         Answer& answer);

Family normalize_family();
void add_normalize_cases(Table& table);
void add_normalize_workloads(Table& table);

}  // namespace ulpzero::conformance
