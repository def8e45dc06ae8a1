// The checks of an operator whose inputs broadcast to its output.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include <ulpzero/core/scalar.hpp>
#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

/// The types that an operator takes.
enum class Takes : std::uint8_t { any, numbers, floating, integers, integers_or_bool, bools };

void check_takes(const Call& call, const char* name, DType dtype, Takes takes);

/// An input and its name. It refers to the tensor or scalar.
struct Argument {
  Argument(const char* called, const ConstTensor& x) : name(called), tensor(&x) {}
  Argument(const char* called, const Scalar& x) : name(called), scalar(&x) {}
  Argument(const char* called, const TensorOrScalar& x)
      : name(called), tensor(x.tensor()), scalar(x.scalar()) {}

  /// Says that it is bool, whatever the type of the others.
  [[nodiscard]] Argument as_condition() const {
    Argument marked = *this;
    marked.condition = true;
    return marked;
  }

  const char* name;
  const ConstTensor* tensor = nullptr;
  const Scalar* scalar = nullptr;
  bool condition = false;
};

/// Checks that the inputs have one type and broadcast to just the shape of `out`, which has that
/// type unless `result` names another, and overlaps none of them in part.
ElementwiseProblem check_elementwise(const Call& call, std::initializer_list<Argument> inputs,
                                     Takes takes, const Tensor& out,
                                     std::optional<DType> result = {});

}  // namespace ulpzero::detail
