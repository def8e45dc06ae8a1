// One call of an operator: where it runs, within which limits, and with what scratch.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include <ulpzero/backends/plan.hpp>
#include <ulpzero/backends/pool.hpp>
#include <ulpzero/backends/queue.hpp>
#include <ulpzero/backends/tuning.hpp>
#include <ulpzero/config.hpp>
#include <ulpzero/core/fail.hpp>

namespace ulpzero::detail {

/// What a schedule wants launched.
struct Work {
  const char* phase;
  Index tasks;
  int groups;      ///< In each team.
  int scratch;     ///< Bytes for each team.
  Index elements;  ///< Roughly, in all. The CPU keeps small work on the calling thread.
  /// Whether neighbouring tasks should run at about the same time. Teams that loop drift apart.
  bool in_step = scratch > 0;
};

class Call {
 public:
  Call(const char* op, Executor exec);

  [[nodiscard]] const char* op() const { return op_; }
  [[nodiscard]] const Queue& queue() const { return *queue_; }
  [[nodiscard]] bool on_device() const { return on_device_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  /// Whether this runs inside `ulpzero::plan`, and so touches no memory.
  [[nodiscard]] bool planning() const { return plan_ != nullptr; }

  template <class... Parts>
  [[noreturn]] void fail(ErrorKind kind, const Parts&... parts) const {
    detail::fail(kind, op_, parts...);
  }

  /// The most groups in a team of a kernel whose registers allow `kernel_groups`.
  [[nodiscard]] int max_groups(int kernel_groups) const {
    return lesser(kernel_groups, limits_.team_threads >> log_lanes_);
  }
  /// The groups in the usual team of such a kernel: a power of two.
  [[nodiscard]] int usual_groups(int kernel_groups) const {
    const int groups = lesser(tuning_.team_threads >> log_lanes_, max_groups(kernel_groups));
    return static_cast<int>(power_of_two_down(groups));
  }
  /// The groups that must be in flight to keep the device busy.
  [[nodiscard]] Index busy_groups() const {
    return Index{limits_.units} * greater(tuning_.threads_per_unit >> log_lanes_, 1);
  }

  /// Whether work of this size stays on the calling thread.
  [[nodiscard]] bool runs_alone(Index elements) const {
    return !on_device_ && (limits_.units == 1 || elements < tuning_.thread_grain);
  }

  /// The launch planner: how many teams take on the work. Zero if nothing is to be launched.
  [[nodiscard]] Index plan_teams(const Work& work, int kernel_groups) const;
  /// For Kokkos Tools; empty if none are listening.
  [[nodiscard]] std::string label(const Work& work) const;

  /// Scratch for the rest of this call, aligned to 64 bytes. Ask once, before the first write.
  std::byte* lease(Index bytes);

  /// See AlarmPost.
  Alarm arm_alarm();
  void mark_alarm();
  std::optional<Index> wait_for_alarm();

 private:
  Lease& pool();

  const char* op_;
  std::shared_ptr<const Queue> queue_;
  bool on_device_;
  const Tuning& tuning_;
  Limits limits_;
  int log_lanes_;
  Plan* plan_;
  std::optional<Lease> lease_;
};

/// Cuts one lease into arrays.
class ScratchLayout {
 public:
  /// The offset of a new array.
  Index add(Index bytes) {
    const Index offset = bytes_;
    // Arrays a power of two apart, written in step, evict each other from a CPU's caches.
    constexpr Index stagger = Index{17} * 64;
    bytes_ += round_up(bytes, 64) + (bytes > stagger ? stagger : 0);
    return offset;
  }
  [[nodiscard]] Index bytes() const { return bytes_; }

 private:
  Index bytes_ = 0;
};

/// Each `*.kernels.cpp` is compiled once for the host and, in a GPU build, once for the device.
enum class Side { host, device };

/// Calls `use` with the `Kernels` of the side on which the call runs.
template <template <Side> class Kernels, class Use>
void on_side(const Call& call, const Use& use) {
  constexpr Side device = ULPZERO_BACKEND_CPU != 0 ? Side::host : Side::device;
  if (call.on_device()) return use(Kernels<device>{});
  use(Kernels<Side::host>{});
}

/// `limits`, lowered by the profile in force.
Limits apply_profile(Limits limits);

}  // namespace ulpzero::detail
