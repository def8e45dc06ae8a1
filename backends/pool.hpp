#pragma once

#include <cstddef>
#include <memory>

#include <ulpzero/backends/queue.hpp>

namespace ulpzero::detail {

struct Pool;

/// The sole use, for one call, of one of a queue's scratch pools. Work on a queue runs in order, so
/// the next call may take the pool over while this one's kernels are still waiting.
class Lease {
 public:
  explicit Lease(const std::shared_ptr<const Queue>& queue);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  std::byte* memory(const char* op, Index bytes);
  AlarmPost& alarm(const char* op);

 private:
  Pool* pool_ = nullptr;
};

}  // namespace ulpzero::detail
