// The CPU backend's one launcher. It is the only host code that sees Kokkos.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include <ulpzero/backends/cpu/dealer.hpp>
#include <ulpzero/backends/cpu/float_mode.hpp>
#include <ulpzero/backends/cpu/machine.hpp>
#include <ulpzero/backends/kokkos.hpp>
#include <ulpzero/backends/queue.hpp>

namespace ulpzero::detail {

/// Host kernels have finished when their launch returns, so there is nothing to wait for.
class HostAlarm final : public AlarmPost {
 public:
  Alarm arm(const char* /*op*/) override {
    first_ = Alarm::silent;
    return {&first_, nullptr};
  }
  void mark(const char* /*op*/) override {}
  std::optional<Index> wait(const char* /*op*/) override {
    if (first_ == Alarm::silent) return std::nullopt;
    return static_cast<Index>(first_);
  }

 private:
  std::uint64_t first_ = Alarm::silent;
};

template <class Space>
class HostQueue : public ThreadQueue {
 public:
  explicit HostQueue(Space space) : space_(std::move(space)) {}

  [[nodiscard]] Identity identity() const override { return {false, 0, nullptr}; }
  [[nodiscard]] Limits limits() const override { return cpu_limits(space_.concurrency()); }
  [[nodiscard]] DeviceInfo describe() const override { return describe_cpu(limits()); }
  [[nodiscard]] Index available_memory() const override { return available_host_memory(); }

  [[nodiscard]] const char* unreachable(const void* pointer) const override {
    return in_gpu_memory(pointer) ? "GPU memory" : nullptr;
  }

  [[nodiscard]] std::shared_ptr<void> allocate(const char* op, const char* label,
                                               Index bytes) const override {
    return allocate_in(Kokkos::HostSpace(), op, label, bytes);
  }

  void copy(const char* /*op*/, void* to, const void* from, Index bytes) const override {
    std::memcpy(to, from, static_cast<std::size_t>(bytes));
  }

  void fence(const char* /*op*/) const override { fence_instance(space_); }

  [[nodiscard]] std::unique_ptr<AlarmPost> make_alarm(const char* /*op*/) const override {
    return std::make_unique<HostAlarm>();
  }

  void run(const std::string& label, TaskRange body, const void* kernel, Index tasks,
           Index pieces) const override {
    if (inside_parallel_region() || (pieces == 1 && !tools_loaded())) {
      return run_in_standard_mode(body, kernel, 0, tasks);
    }
    // Kokkos's dynamic schedule would deal too, but its threads first meet, and sleep to do so.
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
    const Index workers = lesser<Index>(space_.concurrency(), pieces);
    Dealer dealer(body, kernel, tasks, pieces, workers);
    Kokkos::parallel_for(label, Policy(space_, 0, workers).set_chunk_size(1), Worker{&dealer});
  }

 private:
  struct Worker {
    Dealer* dealer;
    void operator()(Index number) const { dealer->work(number); }
  };

  /// Kokkos 5 aborts on a launch from there.
  static bool inside_parallel_region() {
#ifdef KOKKOS_ENABLE_OPENMP
    return omp_get_level() > 0;
#else
    return false;
#endif
  }

  Space space_;
};

}  // namespace ulpzero::detail
