// Memory that an object such as an IndexPlan keeps from call to call.
#pragma once

#include <cstddef>
#include <memory>

#include <ulpzero/backends/call.hpp>

namespace ulpzero::detail {

/// It goes back when this ends or when Kokkos does, so its owner may outlive Kokkos.
class KeptMemory {
 public:
  /// On the device of the call that makes the owner, which errors name after that call.
  explicit KeptMemory(const Call& call) : owner_(call.op()), home_(call.queue().identity()) {}
  ~KeptMemory();
  KeptMemory(const KeptMemory&) = delete;
  KeptMemory& operator=(const KeptMemory&) = delete;

  /// At most once. The label is a literal.
  std::byte* allocate(Call& call, const char* label, Index bytes);

  /// Throws unless this call can use the memory.
  void check(const Call& call) const;

  /// Inside `ulpzero::plan` it may be a place that is never touched.
  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] Index bytes() const { return memory_ ? bytes_ : 0; }

 private:
  static void free_all();

  const char* owner_;
  Queue::Identity home_;
  Index bytes_ = 0;
  std::byte* data_ = nullptr;
  std::shared_ptr<void> memory_;
};

}  // namespace ulpzero::detail
