// Passes over a tensor where it lives, on Executor::device() or Executor::host(). They share no
// code with the library's schedules, and each has finished when it returns.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/tests/conformance/values.hpp>

namespace ulpzero::conformance {

using Position = std::optional<std::int64_t>;

void fill(Executor exec, const Tensor& tensor, const Values& values);

/// The wrapping sum of a hash of each element's bits and logical position. A change to any one
/// element changes it.
std::uint64_t digest(Executor exec, const Tensor& tensor);

Position first_match(Executor exec, const Tensor& tensor, const Values& values);
Position first_difference(Executor exec, const Tensor& tensor, const Values& values);
Position first_difference(Executor exec, const Tensor& tensor, const Tensor& other);

}  // namespace ulpzero::conformance
