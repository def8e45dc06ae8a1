// On the CPU a team is one group, and a group is a SIMD register.
#pragma once

#include <cstddef>

#include <ulpzero/backends/cpu/lanes.hpp>
#include <ulpzero/backends/cpu/machine.hpp>
#include <ulpzero/backends/tile.hpp>

#define ULPZERO_KERNEL ULPZERO_FN
#define ULPZERO_UNROLL _Pragma("GCC unroll 16")
#define ULPZERO_IN_REGISTERS ULPZERO_KEEP_LOOP

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int max_team_groups = 1;

struct Team {
  std::byte* scratch;

  static constexpr int groups() { return 1; }
  template <class Phase>
  ULPZERO_FN void each(const Phase& phase) const {
    phase(0);
  }
  static void barrier() {}
};

template <class T>
class PerGroup {
 public:
  ULPZERO_FN T& operator[](int /*group*/) { return value_; }

 private:
  T value_;
};

template <class Kernel>
#ifndef __SANITIZE_ADDRESS__
[[gnu::flatten]]
#endif
void run_tasks(const void* pointer, Index first, Index last) {
  // A copy, so that the compiler can see that no store changes it.
  const Kernel kernel = *static_cast<const Kernel*>(pointer);
  alignas(64) std::byte scratch[cpu_team_scratch];
  Team team{scratch};
  for (Index task = first; task < last; ++task) kernel(team, task);
}

template <class Kernel>
int kernel_groups(const Call& /*call*/) {
  return max_team_groups;
}

template <class Kernel>
void launch(const Call& call, const Work& work, const Kernel& kernel) {
  const Index pieces = call.plan_teams(work, max_team_groups);
  if (pieces == 0) return;
  static_cast<const ThreadQueue&>(call.queue())
      .run(call.label(work), run_tasks<Kernel>, &kernel, work.tasks, pieces);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
