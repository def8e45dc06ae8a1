// One seeded call of an operator, with all that is needed to check it and to time it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/backends/plan.hpp>
#include <ulpzero/core/axes.hpp>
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

using Tensors = std::vector<Tensor>;
class Answer;

struct Case {
  /// Names the case after `call`.
  explicit Case(const Call& call);

  std::string name;  ///< Unique, and the seed of the inputs.
  std::string op;
  Dims axes;
  std::map<std::string, std::variant<std::int64_t, double, std::string>> options;  ///< For reports.

  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::optional<std::size_t> overwritten;  ///< The input that is also the first output.

  std::function<void(Executor, const Tensors& inputs, const Tensors& outputs)> run;
  std::function<void(const Tensors& inputs, std::vector<Answer>& outputs)> reference;
  std::optional<Values> closed_form;  ///< Of the first output. The huge tier needs one.

  std::optional<Benchmark> benchmark;
  bool founding = false;  ///< Runs under the `tiny` limits whatever its size.
  bool needs_gpu = false;

  /// The logical size of the largest operand.
  [[nodiscard]] std::int64_t elements() const;
  /// Follows from the size.
  [[nodiscard]] Tier tier() const;
  [[nodiscard]] Plan plan(Executor exec) const;

  /// Appends `part` to the name, unless it is empty.
  Case& tag(const std::string& part);
  Case& founds(const std::string& part);
  Case& gives(const Values& values);
  Case& in_place(std::size_t input);
  Case& core_row(double target_us);
  Case& extra_row(std::optional<double> target_us = {});
};

}  // namespace ulpzero::conformance
