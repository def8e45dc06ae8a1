// Cases for ops/exact.
#pragma once

#include <optional>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {

/// The shapes of the optional inputs. One of the call's own shape has its layout too.
struct ExactTerms {
  std::optional<Dims> mask = {};
  std::optional<Dims> weights = {};
  bool keepdims = false;
  bool cancelling = false;  ///< See `cancel`.
};

Case exact(const Call& call, const ExactTerms& terms = {});

struct ExactInputs {
  Tensor a;
  std::optional<Tensor> b;
  std::optional<Tensor> mask;
  std::optional<Tensor> weights;
};

void exact_reference(const ExactInputs& inputs, const Dims& axes, Answer& answer);

}  // namespace ulpzero::conformance
