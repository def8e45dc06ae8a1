// Cases for ops/elementwise.
#pragma once

#include <optional>
#include <vector>

#include <ulpzero/tests/conformance/elementwise/operator.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// How an operand differs from a tensor of the call's shape, layout and values.
struct Argument {
  std::optional<Dims> shape = {};
  std::optional<Layout> layout = {};
  std::optional<Values> values = {};
  std::optional<double> scalar = {};
  bool absent = false;  ///< For a bound of `clip`.
};

/// The call's shape is that of the output.
Case elementwise(const Operator& op, const Call& call, std::vector<Argument> arguments = {});
Case elementwise(const Call& call, const std::vector<Argument>& arguments = {});

/// A dense call on values inside the operator's domain.
Case ordinary_call(const Operator& op, DType type, const Dims& shape);

/// Each of `operands` has the shape of the output.
void elementwise_reference(const Operator& op, DType type, const Tensors& operands, Answer& answer);

Family elementwise_family();
void add_elementwise_cases(Table& table);
void add_elementwise_workloads(Table& table);

}  // namespace ulpzero::conformance
