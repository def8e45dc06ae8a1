#pragma once

#include <cstdint>
#include <memory>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/tests/conformance/elements.hpp>
#include <ulpzero/tests/conformance/operand.hpp>
#include <ulpzero/tests/conformance/passes.hpp>

namespace ulpzero::conformance {

/// An operand in memory, holding its values. The gaps between its elements and a guard band at
/// each end hold poison.
class Buffer {
 public:
  /// `exec` is Executor::device() or Executor::host().
  Buffer(Executor exec, const Operand& operand);

  /// The bytes that a buffer for `operand` takes.
  static std::int64_t footprint(const Operand& operand);

  [[nodiscard]] Executor executor() const { return exec_; }
  [[nodiscard]] const Operand& operand() const { return operand_; }
  [[nodiscard]] const Tensor& tensor() const { return tensor_; }

  [[nodiscard]] Bits at(std::int64_t position) const;
  [[nodiscard]] Buffer host_copy() const;

  /// Poisons the elements, then looks for a place that holds anything else. Returns its offset
  /// from the element at position 0.
  [[nodiscard]] Position erase_and_find_stray_write() const;

 private:
  Executor exec_;
  Operand operand_;
  std::shared_ptr<void> memory_;
  std::int64_t bytes_;
  std::int64_t origin_;  ///< Places before the element at position 0.
  Tensor tensor_;
};

}  // namespace ulpzero::conformance
