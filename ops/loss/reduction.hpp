#pragma once

#include <cstdint>

namespace ulpzero {

/// What becomes of a loss's terms. `sum` and `mean` join them by the sum tree, in C order and in
/// the compute type, and give a tensor of rank 0. An empty sum is +0, and an empty mean NaN.
enum class LossReduction : std::uint8_t { none, sum, mean };

}  // namespace ulpzero
