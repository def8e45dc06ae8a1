// Cases for ops/linalg.
#pragma once

#include <optional>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

inline constexpr Layout left{.left = true};

struct Product {
  DType dtype = DType::float32;
  Dims a = {};
  Dims b = {};
  std::optional<Dims> bias = {};
  Values values = varied();
  Layout a_layout = {};
  Layout b_layout = {};
  Layout out_layout = {};
  Layout bias_layout = {};
  std::optional<Values> b_values = {};  ///< If they are not those of a and the bias.
};

/// The inputs are a, b and any bias.
Case matmul_case(const Product& product);

/// Adds `prefix` and the layout to a case's name, unless the layout is the default.
void tag_layout(Case& c, const char* prefix, const Layout& layout);

void matmul_reference(const Tensors& in, Answer& answer);

Family linalg_family();
void add_matmul_cases(Table& table);
void add_tiled_cases(Table& table);
void add_matmul_workloads(Table& table);
void add_thin_cases(Table& table);

}  // namespace ulpzero::conformance
