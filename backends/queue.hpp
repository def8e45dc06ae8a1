// One execution-space instance behind an interface that needs no Kokkos header. Each backend
// implements it, and nothing else in the library knows which backend it has.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// How a kernel reports a bad index to later kernels, and to the host.
struct Alarm {
  static constexpr std::uint64_t silent = ~std::uint64_t{0};
  std::uint64_t* first = nullptr;  ///< In the kernels' memory: the least bad position, or `silent`.
  int* raised = nullptr;           ///< If not null, a flag that the host can read without a copy.
};

/// The host's end of an Alarm.
class AlarmPost {
 public:
  virtual ~AlarmPost() = default;
  /// A silent alarm.
  virtual Alarm arm(const char* op) = 0;
  /// Every kernel that may raise it has now been queued.
  virtual void mark(const char* op) = 0;
  /// Waits for the mark, though not for work queued since, and gives the least bad position.
  virtual std::optional<Index> wait(const char* op) = 0;
};

/// Runs the tasks [first, last) of a host kernel.
using TaskRange = void (*)(const void* kernel, Index first, Index last);

/// Members take the name of the operator, for their errors.
class Queue {
 public:
  /// Equal for queues whose work runs in one order, and which may therefore share scratch.
  struct Identity {
    bool on_device;
    int device;
    const void* stream;
    friend bool operator==(const Identity&, const Identity&) = default;
  };

  virtual ~Queue() = default;

  [[nodiscard]] virtual Identity identity() const = 0;
  [[nodiscard]] virtual Limits limits() const = 0;
  [[nodiscard]] virtual DeviceInfo describe() const = 0;
  [[nodiscard]] virtual Index available_memory() const = 0;

  /// What kind of memory this is if kernels cannot reach it, else null.
  [[nodiscard]] virtual const char* unreachable(const void* pointer) const = 0;

  [[nodiscard]] virtual std::shared_ptr<void> allocate(const char* op, const char* label,
                                                       Index bytes) const = 0;
  virtual void copy(const char* op, void* to, const void* from, Index bytes) const = 0;
  virtual void fence(const char* op) const = 0;
  [[nodiscard]] virtual std::unique_ptr<AlarmPost> make_alarm(const char* op) const = 0;
};

/// A queue whose kernels run on CPU threads.
class ThreadQueue : public Queue {
 public:
  /// Deals `tasks` out to the threads in `pieces` contiguous ranges, and waits for them.
  virtual void run(const std::string& label, TaskRange body, const void* kernel, Index tasks,
                   Index pieces) const = 0;
};

/// Throws if Kokkos is not running, or if this build has no backend for the space.
std::shared_ptr<const Queue> open_queue(const char* op, Executor exec);

/// Whether Kokkos Tools are listening. Labels are worth making only then.
bool tools_loaded();

/// Calls `hook` when Kokkos ends.
void at_finalize(void (*hook)());

std::string kokkos_version();

// What the GPU backend of this build provides; cpu/no_device.cpp if there is none.

/// Null if `exec` names a space that the GPU backend does not take.
std::shared_ptr<const Queue> open_device_queue(Executor exec);
std::vector<DeviceInfo> list_gpus();
/// Whether the CPU would fault on this pointer because it points into a GPU.
bool in_gpu_memory(const void* pointer);

}  // namespace ulpzero::detail
