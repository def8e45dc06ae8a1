// A CUDA or HIP stream.
#pragma once

#include <ulpzero/backends/queue.hpp>
#include <ulpzero/config.hpp>

#if ULPZERO_BACKEND_CUDA
#include <ulpzero/backends/cuda/vendor.hpp>
#else
#include <ulpzero/backends/hip/vendor.hpp>
#endif

namespace ulpzero::detail {

/// Throws unless `status` is success. `doing` completes "failed while ...".
void check_gpu(const char* op, const char* doing, ULPZERO_GPU(Error_t) status);

class GpuQueue final : public Queue {
 public:
  explicit GpuQueue(const vendor::Execution& space) : space_(space) {}

  [[nodiscard]] const vendor::Execution& space() const { return space_; }

  [[nodiscard]] Identity identity() const override;
  [[nodiscard]] Limits limits() const override;
  [[nodiscard]] DeviceInfo describe() const override;
  [[nodiscard]] Index available_memory() const override;
  [[nodiscard]] const char* unreachable(const void* pointer) const override;
  [[nodiscard]] std::shared_ptr<void> allocate(const char* op, const char* label,
                                               Index bytes) const override;
  void copy(const char* op, void* to, const void* from, Index bytes) const override;
  void fence(const char* op) const override;
  [[nodiscard]] std::unique_ptr<AlarmPost> make_alarm(const char* op) const override;

 private:
  vendor::Execution space_;
};

}  // namespace ulpzero::detail
