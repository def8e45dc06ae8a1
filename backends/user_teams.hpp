// Teams for the kernels that a user's build instantiates. One source file holds both their host and
// their device code, so they cannot use kernel.hpp's lanes, which exist for one side at a time.
//
// A team's body is a series of phases. `team.each(n, f)` calls f(0) to f(n - 1), in any order and
// at the same time, and `team.barrier()` goes where one phase reads what another wrote.
// `each_run` is `each` for an f that works on a run of neighbouring values.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <type_traits>

#include <ulpzero/backends/kokkos.hpp>
#include <ulpzero/config.hpp>

#if ULPZERO_BACKEND_CUDA
#include <ulpzero/backends/cuda/vendor.hpp>
#elif ULPZERO_BACKEND_HIP
#include <ulpzero/backends/hip/vendor.hpp>
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ULPZERO_USER_UNROLL _Pragma("unroll")
#else
#define ULPZERO_USER_UNROLL
#endif

namespace ulpzero::inline ULPZERO_PRIVATE::user {

using detail::Index;

template <class Space>
inline constexpr bool is_gpu =
#if ULPZERO_BACKEND_CUDA || ULPZERO_BACKEND_HIP
    std::is_same_v<Space, detail::vendor::Execution>;
#else
    false;
#endif

/// Whether a call on this space may run the GPU's form of a kernel.
template <class Space>
inline constexpr bool may_be_device = is_gpu<Space> || ULPZERO_BACKEND_EMULATED != 0;

/// One CPU thread. Where it stands for a GPU's team, it runs each phase backwards.
template <bool emulates>
struct SoloTeam {
  template <class F>
  ULPZERO_FN static void each(int n, const F& f) {
    for (int i = 0; i < n; ++i) f(emulates ? n - 1 - i : i);
  }
  template <class F>
  ULPZERO_FN static void each_run(int n, const F& f) {
    each(n, [&](int i) {
      f(i);
      asm volatile(
          "");  // To vectorize across runs would take more shuffles than it saves additions.
    });
  }
  ULPZERO_FN static void barrier() {}
};

/// All the threads and vector lanes of a Kokkos team.
template <class Member>
struct KokkosTeam {
  const Member& member;

  template <class F>
  ULPZERO_FN void each(int n, const F& f) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, n), f);
  }
  template <class F>
  ULPZERO_FN void each_run(int n, const F& f) const {
    each(n, f);
  }
  ULPZERO_FN void barrier() const { member.team_barrier(); }
};

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
/// One for each type, and not for each lambda: without optimization, hipcc gives every kernel all
/// the shared variables of its source file.
template <class Shared>
__device__ Shared& shared_block() {
  __shared__ Shared block;
  return block;
}
#endif

/// Calls use(team, shared) with an uninitialized Shared that the whole team sees. It takes none of
/// the policy's scratch. It ends with a barrier.
template <class Shared, class Member, class Use>
ULPZERO_FN void with_shared(const Member& member, const Use& use) {
  static_assert(std::is_trivially_default_constructible_v<Shared>);
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  use(KokkosTeam<Member>{member}, shared_block<Shared>());
#else
  Shared own;
  if (member.team_size() == 1) return use(SoloTeam<false>{}, own);
  Shared* shared = &own;
  member.team_broadcast(shared, 0);
  use(KokkosTeam<Member>{member}, *shared);
#endif
  member.team_barrier();
}

// A kernel is a functor (team, Shared&, Index task), with a `Shape` that states the `threads` of a
// GPU's team and whether it is `for_gpu`.

template <class Kernel>
[[gnu::flatten]] void run_tasks(const void* kernel, Index first, Index last) {
  typename Kernel::Shared shared;
  for (Index task = first; task < last; ++task) {
    (*static_cast<const Kernel*>(kernel))(SoloTeam<Kernel::Shape::for_gpu>{}, shared, task);
  }
}

#if ULPZERO_BACKEND_CUDA || ULPZERO_BACKEND_HIP

template <class Kernel>
struct GpuLoop {
  static constexpr int lanes = detail::vendor::lanes;
  static constexpr int groups = (Kernel::Shape::threads + lanes - 1) / lanes;
  using Policy = Kokkos::TeamPolicy<detail::vendor::Execution, Kokkos::IndexType<int>,
                                    Kokkos::LaunchBounds<groups * lanes, 1>,
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;

  Kernel kernel;
  Index tasks;

  __device__ void operator()(const typename Policy::member_type& member) const {
    // The policy's scratch, named directly as in gpu/team.hpp.
    extern __shared__ uint4 ulpzero_user_scratch[];
    auto& shared = *reinterpret_cast<typename Kernel::Shared*>(ulpzero_user_scratch);
    for (Index task = member.league_rank(); task < tasks; task += member.league_size()) {
      kernel(KokkosTeam<typename Policy::member_type>{member}, shared, task);
    }
  }
};

template <class Kernel>
void launch_on_gpu(const char* op, const std::string& label, const detail::vendor::Execution& space,
                   Index teams, Index tasks, const Kernel& kernel) {
  using Loop = GpuLoop<Kernel>;
  using Policy = typename Loop::Policy;
  constexpr int busy_teams = 8;
  detail::keep_l1_cache<Loop, Policy>(space, busy_teams * int{sizeof(typename Kernel::Shared)});
  const auto refuse = [&](const char* why) {
    detail::fail(ErrorKind::device, op, "failed while launching ", label, ": ", why);
  };
  static_cast<void>(ULPZERO_GPU(GetLastError)());
  try {
    Policy policy(space, static_cast<int>(teams), Loop::groups, Loop::lanes);
    policy.set_scratch_size(0, Kokkos::PerTeam(int{sizeof(typename Kernel::Shared)}));
    Kokkos::parallel_for(label, policy, Loop{kernel, tasks});
  } catch (const std::exception& error) {
    refuse(error.what());
  }
  if (const auto status = ULPZERO_GPU(GetLastError)(); status != ULPZERO_GPU(Success)) {
    refuse(ULPZERO_GPU(GetErrorString)(status));
  }
}

#endif

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
