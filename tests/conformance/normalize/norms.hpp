// Cases for layer, RMS and batch normalization.
#pragma once

#include <optional>
#include <string>

#include <ulpzero/tests/conformance/roles.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

struct NormVariant {
  double eps = 1e-5;
  bool weight = true;  ///< And its gradient.
  bool bias = true;    ///< Likewise.
  bool saved = false;  ///< Whether a forward operator stores its statistics.
  bool running = false;
  bool x_gradient = true;
  bool computed = false;  ///< Whether the tensors of a batch's channels have the compute type.
  /// Of a gradient's x, and of a weight and a bias for whole rows.
  std::optional<Layout> others = {};
};

/// The call's axis is the channel of a batch, and otherwise makes the rows.
Case norm_case(const Call& call, const NormVariant& variant = {});

/// What a reference must know of a case.
struct NormSetup {
  bool batch;
  bool centered;
  bool inference;
  bool gradient;
  Dims along;
  Dims across;
  double eps;
  double momentum;
  Roles inputs = {};
  Roles outputs = {};
};

void norm_reference(const NormSetup& setup, const Tensors& inputs, std::vector<Answer>& answers);

Family norm_family();
void add_norm_cases(Table& table);
void add_norm_workloads(Table& table);

}  // namespace ulpzero::conformance
