// Cases for ops/reduce.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

struct Reduction {
  bool keepdims = false;
  std::optional<double> parameter = {};  ///< `correction` or `ord`.
  std::optional<Dims> other_shape = {};  ///< Of vecdot's second input, if it differs.
  std::optional<Layout> other_layout = {};
};

Case reduction(const Call& call, const Reduction& options = {});

/// Whether the operator is defined for the type.
bool reduces(const std::string& op, DType type);

/// Data on which a wrong order or a dropped element shows in the operator's result.
Values telling_values(const std::string& op, std::int64_t row_length);

void reduce_reference(const std::string& op, const Tensors& inputs, const Dims& axes,
                      double parameter, Answer& answer);

Family reduce_family();
void add_reduce_shapes(Table& table);
void add_reduce_values(Table& table);
void add_reduce_workloads(Table& table);

}  // namespace ulpzero::conformance
