#pragma once

#include <optional>

#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// Where a norm's gradients go. Those left out are not computed.
struct NormGradients {
  std::optional<Tensor> x = {};  ///< May be exactly the incoming gradient, or x.
  std::optional<Tensor> weight = {};
  std::optional<Tensor> bias = {};
};

}  // namespace ulpzero
