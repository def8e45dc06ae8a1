// Several cases in a row as one, each fed with what earlier ones wrote. Every tensor on the way is
// an output, so all of them are compared and guarded. The reference chains those of the steps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {

class Network {
 public:
  /// A view of one of the network's tensors, which are dense.
  struct Value {
    bool is_input;
    std::size_t number;
    Dims shape;
    Dims strides = c_strides(shape);

    [[nodiscard]] Value reshaped(const Dims& to) const { return {is_input, number, to}; }
    /// Of a matrix.
    [[nodiscard]] Value transposed() const {
      return {is_input, number, {shape[1], shape[0]}, {strides[1], strides[0]}};
    }
  };
  using Values = std::vector<Value>;

  Value input(const Operand& operand) {
    inputs_.push_back(operand);
    return {true, inputs_.size() - 1, operand.shape};
  }

  /// Makes the call of `c` on these values in place of its own inputs, and returns its outputs.
  Values add(const Case& c, const Values& in) {
    Values out;
    for (const Operand& operand : c.outputs) {
      out.push_back({false, outputs_.size(), operand.shape});
      outputs_.push_back(operand);
    }
    steps_.push_back({c.run, c.reference, in, out});
    return out;
  }

  /// Gives `c` the network's operands, call and reference.
  void become(Case& c) const {
    c.inputs = inputs_;
    c.outputs = outputs_;
    c.run = [steps = steps_](Executor exec, const Tensors& in, const Tensors& out) {
      for (const Step& step : steps)
        step.run(exec, find(step.in, in, out), find(step.out, in, out));
    };
    c.reference = [steps = steps_](const Tensors& in, std::vector<Answer>& answers) {
      Tensors out;
      for (const Answer& answer : answers) out.push_back(answer.buffer().tensor());
      for (const Step& step : steps) {
        const auto first = answers.begin() + static_cast<std::ptrdiff_t>(step.out[0].number);
        std::vector<Answer> own(first, first + std::ssize(step.out));
        step.reference(find(step.in, in, out), own);
        std::copy(own.begin(), own.end(), first);
      }
    };
  }

 private:
  struct Step {
    Case::Run run;
    decltype(Case::reference) reference;
    Values in;
    Values out;
  };

  static Tensors find(const Values& values, const Tensors& in, const Tensors& out) {
    Tensors tensors;
    for (const Value& value : values) {
      const Tensor& whole = (value.is_input ? in : out)[value.number];
      tensors.emplace_back(whole.data, whole.dtype, value.shape, value.strides);
    }
    return tensors;
  }

  std::vector<Operand> inputs_;
  std::vector<Operand> outputs_;
  std::vector<Step> steps_;
};

}  // namespace ulpzero::conformance
