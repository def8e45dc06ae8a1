// Teams on CUDA and HIP, and their launch.
#pragma once

#include <cstddef>

#include <ulpzero/backends/gpu/lanes.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int max_team_groups = 1024 / lane_count;

struct Team {
  std::byte* scratch;
  int group;

  ULPZERO_KERNEL static int groups() { return static_cast<int>(blockDim.y); }
  template <class Phase>
  ULPZERO_KERNEL void each(const Phase& phase) const {
    phase(group);
  }
  ULPZERO_KERNEL static void barrier() { __syncthreads(); }
};

template <class T>
using PerGroup = PerLane<T>;

template <class Kernel>
struct TeamLoop {
  using Policy = Kokkos::TeamPolicy<
      vendor::Execution, Kokkos::IndexType<int>,
      Kokkos::LaunchBounds<Kernel::bounds::threads, vendor::occupancy_bound(Kernel::bounds::teams)>,
      // Without the hint a large functor goes through constant memory, which blocks the host.
      Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;

  Kernel kernel;
  Index tasks;

  ULPZERO_KERNEL void operator()(const typename Policy::member_type& member) const {
    // Kokkos's team scratch is the kernel's dynamic shared memory. Naming that directly aligns it,
    // and tells the compiler its address space. We use none of the collectives that share it.
    extern __shared__ uint4 ulpzero_team_scratch[];
    Team team{reinterpret_cast<std::byte*>(ulpzero_team_scratch),
              vendor::uniform(static_cast<int>(threadIdx.y))};
    for (Index task = member.league_rank(); task < tasks; task += member.league_size()) {
      kernel(team, task);
    }
  }
};

inline const vendor::Execution& space_of(const Call& call) {
  return static_cast<const GpuQueue&>(call.queue()).space();
}

/// The groups in the largest team that this kernel's registers allow. It is asked once: Kokkos
/// builds for one architecture.
template <class Kernel>
int kernel_groups(const Call& call) {
  using Policy = typename TeamLoop<Kernel>::Policy;
  static const int groups = Policy(space_of(call), 1, 1, lane_count)
                                .team_size_max(TeamLoop<Kernel>{}, Kokkos::ParallelForTag());
  return groups;
}

template <class Kernel>
void launch(const Call& call, const Work& work, const Kernel& kernel) {
  using Loop = TeamLoop<Kernel>;
  const Index teams = call.plan_teams(work, kernel_groups<Kernel>(call));
  if (teams == 0) return;

  typename Loop::Policy policy(space_of(call), static_cast<int>(teams), work.groups, lane_count);
  policy.set_scratch_size(0, Kokkos::PerTeam(work.scratch));
  keep_l1_cache<Loop, typename Loop::Policy>(space_of(call), Kernel::bounds::teams * work.scratch);
  // An error that the caller left behind is not this launch's. A fatal one would come back.
  static_cast<void>(ULPZERO_GPU(GetLastError)());
  try {
    Kokkos::parallel_for(call.label(work), policy, Loop{kernel, work.tasks});
  } catch (const std::exception& error) {
    call.fail(ErrorKind::device, "Kokkos refused phase ", work.phase, ": ", error.what());
  }
  check_gpu(call.op(), "launching", ULPZERO_GPU(GetLastError)());
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
