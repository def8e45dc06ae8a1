// Cases for ops/loss.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/ops/loss/reduction.hpp>
#include <ulpzero/tests/conformance/roles.hpp>
#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

struct LossVariant {
  LossReduction reduction = LossReduction::mean;
  bool weight = false;
  double smoothing = 0;
  /// If set, some labels have this value; it is -1 or a class.
  std::optional<std::int64_t> ignored = {};
  bool grad = false;  ///< Whether `cross_entropy_with_gradient` gets one.
  DType labels = DType::int64;
  /// Of the labels or the target, and of a loss for each of those and its `grad`.
  std::optional<Layout> others = {};
};

/// The call's shape is that of the scores. A gradient is the first output, before any loss.
Case loss_case(const Call& call, const LossVariant& variant = {});

/// What a reference must know of a case.
struct LossSetup {
  std::string op;
  Dims shape;
  LossReduction reduction;
  std::int64_t ignore_index;
  double smoothing;
  Roles inputs = {};
  Roles outputs = {};
};

void loss_reference(const LossSetup& setup, const Tensors& inputs, std::vector<Answer>& answers);

Family loss_family();
void add_loss_cases(Table& table);
void add_loss_workloads(Table& table);

}  // namespace ulpzero::conformance
