// For operators with many optional tensors: a case's operands, found by name.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {

/// The names of a case's inputs, or of its outputs, in order.
class Roles {
 public:
  void add(std::vector<Operand>& operands, std::string_view name, const Operand& operand) {
    names_.push_back(name);
    operands.push_back(operand);
  }

  [[nodiscard]] std::optional<Tensor> find(const Tensors& tensors, std::string_view name) const {
    const std::size_t i = place_of(name);
    return i < names_.size() ? std::optional(tensors[i]) : std::nullopt;
  }

  [[nodiscard]] Answer* find(std::vector<Answer>& answers, std::string_view name) const {
    const std::size_t i = place_of(name);
    return i < names_.size() ? &answers[i] : nullptr;
  }

 private:
  [[nodiscard]] std::size_t place_of(std::string_view name) const {
    return static_cast<std::size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
  }

  std::vector<std::string_view> names_;
};

/// All of a tensor in C order, or `count` times `absent`.
template <class C>
std::vector<C> load_all(const std::optional<Tensor>& tensor, std::int64_t count, C absent = 0) {
  std::vector<C> values(static_cast<std::size_t>(count), absent);
  if (tensor) load_row(*tensor, 0, values);
  return values;
}

}  // namespace ulpzero::conformance
