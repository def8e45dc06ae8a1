#pragma once

#include <ulpzero/backends/band_layout.hpp>
#include <ulpzero/core/dtype.hpp>
#include <ulpzero/core/loops.hpp>

namespace ulpzero::detail {

/// Rows to be scanned: `kept` runs over the rows and `along` through each, in the order of the
/// scan. Their operands are `band_input` and `band_output`. There is at least one element.
struct ScanProblem {
  Loops kept;
  Loop along;
  DType dtype = DType::float32;  ///< Of the input.
  const void* in = nullptr;
  void* out = nullptr;
  bool exclusive = false;
};

}  // namespace ulpzero::detail
