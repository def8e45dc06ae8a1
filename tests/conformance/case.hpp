// One seeded call of an operator, with all that is needed to check it and to time it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/backends/plan.hpp>
#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/scalar.hpp>
#include <ulpzero/tests/conformance/operand.hpp>

namespace ulpzero::conformance {

enum class Tier : std::uint8_t { quick, large, huge };

std::string_view name_of(Tier tier);

/// What the calls of every family have in common. The layout and values are the first input's.
struct Call {
  std::string op;
  DType dtype = DType::float32;
  Dims shape = {};
  Axes axis = {};
  Layout layout = {};
  Values values = varied();
  Layout out = {};

  /// The axes as a list, each counted from the front.
  [[nodiscard]] Dims axes() const;
  /// The one axis of an operator that takes no list, or `fallback` if none is given.
  [[nodiscard]] int single_axis(int fallback) const;
};

struct Benchmark {
  std::optional<double> target_us;  ///< On an H100.
  bool core = false;                ///< Whether it counts in the comparison with other libraries.
};

/// What a function of one float32 is held to on each value of a sweep.
struct Accuracy {
  void (*precise)(std::span<const float> x, double* results);
  double ulps;
};

using Tensors = std::vector<Tensor>;
class Answer;

struct Case {
  /// Names the case after `call`.
  explicit Case(const Call& call);

  std::string name;  ///< Unique, and the seed of the inputs.
  std::string op;
  DType dtype;                       ///< The call's.
  std::optional<DType> converts_to;  ///< A second type that the build must have.
  Dims axes;
  std::map<std::string, std::variant<std::int64_t, double, std::string>> options;  ///< For reports.

  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::optional<std::size_t> overwritten;  ///< The input that is also the first output.

  using Run = std::function<void(Executor, const Tensors& inputs, const Tensors& outputs)>;
  Run run;
  /// If set, does the part of `run` that a program does once, and returns the part that it repeats.
  std::function<Run(Executor, const Tensors& inputs)> prepare;
  std::function<void(const Tensors& inputs, std::vector<Answer>& outputs)> reference;

  // The huge tier cannot run `reference`, and needs one of these three.
  std::optional<Values> closed_form;  ///< Of the first output.
  /// The bits of the first output at a position. Only a sample of positions is asked.
  std::function<std::uint64_t(std::int64_t position)> spot;
  std::optional<Accuracy> sweep;  ///< For an input of `patterns`. See sweep.hpp.

  std::optional<Benchmark> benchmark;
  bool founding = false;  ///< Runs under the `tiny` limits whatever its size.
  bool needs_gpu = false;
  bool may_equal_poison = false;  ///< Only a comparison then finds an unwritten element.

  /// Whether ULPZERO_TYPES kept the types that it needs.
  [[nodiscard]] bool built() const;
  /// The logical size of the largest operand.
  [[nodiscard]] std::int64_t elements() const;
  /// Follows from the size.
  [[nodiscard]] Tier tier() const;
  /// Whether a digest is stored for it, which takes a reference that has seen every element.
  [[nodiscard]] bool has_digest() const { return tier() != Tier::huge || sweep; }
  [[nodiscard]] Plan plan(Executor exec) const;

  /// Appends `part` to the name, unless it is empty.
  Case& tag(const std::string& part);
  Case& founds(const std::string& part);
  Case& gives(const Values& values);
  Case& in_place(std::size_t input);
  Case& core_row(double target_us);
  Case& extra_row(std::optional<double> target_us = {});
};

/// Throws std::invalid_argument if the call has an axis.
void refuse_axis(const Call& call);

// The start of a case for an operator that takes no axis.

/// With no operands yet.
Case without_axis(const Call& call);
/// With one input, and an output of its type and shape.
Case like_its_input(const Call& call);
/// With only an output.
Case without_input(const std::string& op, DType type, const Dims& shape, const Layout& layout);

/// `value` as the kind of number that operators accept beside tensors of this type.
Scalar scalar_for(DType type, double value);

}  // namespace ulpzero::conformance
