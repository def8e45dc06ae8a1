// The reference for sums of products: "dot" of ops/linalg/matmul.hpp.
#pragma once

#include <cstdint>
#include <functional>

#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {

/// The answer at position(batch, i, j) is dot(a(batch, i, k) * b(batch, k, j)) + bias(batch, i, j).
struct Dots {
  template <class Value>
  using At = std::function<Value(std::int64_t batch, std::int64_t row, std::int64_t column)>;

  std::int64_t batches = 1;
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t terms = 1;
  At<Bits> a;
  At<Bits> b;
  At<std::int64_t> position;
  At<Bits> bias = {};  ///< Optional.
};

/// The error is held to (min(terms, 1024) + the tree's levels + 2) roundings at the sum of the
/// magnitudes, on as many elements, evenly spread, as have 2^24 products among them.
void dots_reference(const Dots& dots, Answer& answer);

}  // namespace ulpzero::conformance
