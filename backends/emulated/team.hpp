// A GPU's team on one CPU thread. Each phase runs the groups one after another, in an order that
// keeps changing, so a schedule that relies on their order gives wrong bits here too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <ulpzero/backends/cpu/lanes.hpp>
#include <ulpzero/backends/emulated/limits.hpp>
#include <ulpzero/backends/tile.hpp>

#define ULPZERO_KERNEL inline
#define ULPZERO_UNROLL ULPZERO_KEEP_LOOP
#define ULPZERO_IN_REGISTERS ULPZERO_KEEP_LOOP

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int max_team_groups = emulated_limits.team_threads / lane_count;

class Team {
 public:
  Team(std::byte* memory, int groups) : scratch(memory), groups_(groups) {}

  std::byte* scratch;

  [[nodiscard]] int groups() const { return groups_; }

  template <class Phase>
  void each(const Phase& phase) {
    turn_ = turn_ * 1664525U + 1013904223U;
    const int first = static_cast<int>(turn_ >> 16);
    const int step = (turn_ & 0x8000U) != 0 ? 1 : groups_ - 1;
    for (int i = 0; i < groups_; ++i) phase((first + i * step) % groups_);
  }

  static void barrier() {}

 private:
  int groups_;
  std::uint32_t turn_ = 0;
};

template <class T>
class PerGroup {
 public:
  T& operator[](int group) { return values_[static_cast<std::size_t>(group)]; }

 private:
  // On the heap: a whole team's registers would be a large stack frame.
  std::unique_ptr<T[]> values_{new T[max_team_groups]};
};

using Ballot = std::uint64_t;

/// Bit i is condition(i).
template <class F>
Ballot ballot(const F& condition) {
  Ballot bits = 0;
  each_lane([&](int lane) { bits |= static_cast<Ballot>(condition(lane) ? 1 : 0) << lane; });
  return bits;
}

inline int count_bits(Ballot bits) { return __builtin_popcountll(bits); }

template <class T>
T* global_pointer(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <class P>
void store_once(std::uintptr_t address, P piece) {
  *global_pointer<P>(address) = piece;
}

template <class Kernel>
int kernel_groups(const Call& /*call*/) {
  return Kernel::bounds::threads / lane_count;
}

template <class Kernel>
void launch(const Call& call, const Work& work, const Kernel& kernel) {
  struct Grid {
    const Kernel& kernel;
    const Work& work;
    Index teams;
  };
  const Grid grid{kernel, work, call.plan_teams(work, kernel_groups<Kernel>(call))};
  if (grid.teams == 0) return;

  const TaskRange run_teams = [](const void* pointer, Index first, Index last) {
    const Grid& launched = *static_cast<const Grid*>(pointer);
    // Exactly what was asked for, so that a sanitizer sees an overrun, and never zeros.
    std::vector<std::byte> scratch(static_cast<std::size_t>(launched.work.scratch));
    Team team(scratch.data(), launched.work.groups);
    for (Index rank = first; rank < last; ++rank) {
      std::fill(scratch.begin(), scratch.end(), std::byte{0xA5});
      for (Index task = rank; task < launched.work.tasks; task += launched.teams) {
        launched.kernel(team, task);
      }
    }
  };
  static_cast<const ThreadQueue&>(call.queue())
      .run(call.label(work), run_teams, &grid, grid.teams, lesser<Index>(grid.teams, 64));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
