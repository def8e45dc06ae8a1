#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <ulpzero/tests/conformance/buffer.hpp>
#include <ulpzero/tests/conformance/case.hpp>

namespace ulpzero::conformance {

/// A case with its operands in memory, ready to run.
class Instance {
 public:
  /// `exec` is Executor::device() or Executor::host().
  Instance(Executor exec, const Case& c);

  /// Queues the call.
  void run() const { run_(exec_, input_tensors_, output_tensors_); }

  [[nodiscard]] const std::vector<Buffer>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Buffer>& outputs() const { return outputs_; }
  [[nodiscard]] const Tensors& input_tensors() const { return input_tensors_; }
  [[nodiscard]] const Tensors& output_tensors() const { return output_tensors_; }

  /// The digest of the outputs, as 16 hexadecimal digits.
  [[nodiscard]] std::string digest() const;

 private:
  Executor exec_;
  Case::Run run_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> outputs_;
  Tensors input_tensors_;
  Tensors output_tensors_;
};

/// A case's digest, from those of its outputs.
std::string join_digests(const std::vector<std::uint64_t>& digests);

/// The bytes of the case's operands and scratch.
std::int64_t memory_needed(Executor exec, const Case& c);

/// Why `exec` has no room for the case and `spare_outputs` more copies of its outputs;
/// empty if it has.
std::string lack_of_memory(Executor exec, const Case& c, int spare_outputs = 0);

}  // namespace ulpzero::conformance
