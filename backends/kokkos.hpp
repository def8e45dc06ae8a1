// Kokkos, with the differences between 3.4 and 5.x smoothed over.
#pragma once

#include <Kokkos_Core.hpp>

#include <atomic>
#include <cstddef>
#include <cstring>
#include <exception>
#include <memory>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/fail.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
using HipExecution = Kokkos::HIP;
using HipMemory = Kokkos::HIPSpace;
using HipPinnedMemory = Kokkos::HIPHostPinnedSpace;
using HipTraits = Kokkos::Impl::HIPTraits;
#elif defined(KOKKOS_ENABLE_HIP)
using HipExecution = Kokkos::Experimental::HIP;
using HipMemory = Kokkos::Experimental::HIPSpace;
using HipPinnedMemory = Kokkos::Experimental::HIPHostPinnedSpace;
using HipTraits = Kokkos::Experimental::Impl::HIPTraits;
#endif

template <class Space>
bool is_space(Executor exec) {
  return exec.space_name() != nullptr && std::strcmp(exec.space_name(), Space::name()) == 0;
}

/// The instance that `exec` refers to, or the default one.
template <class Space>
Space instance_of(Executor exec) {
  return exec.instance() != nullptr ? *static_cast<const Space*>(exec.instance()) : Space();
}

template <class Space>
void fence_instance(const Space& space) {
#if KOKKOS_VERSION >= 30500
  space.fence("ulpzero::fence");
#else
  space.fence();
#endif
}

/// Untracked memory: unlike a View's, its allocation neither fences nor copies a header.
template <class Memory>
std::shared_ptr<void> allocate_in(const Memory& memory, const char* op, const char* label,
                                  Index bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  void* pointer = nullptr;
  try {
    pointer = memory.allocate(label, size);
  } catch (const std::exception&) {
    fail(ErrorKind::memory, op, "cannot allocate ", bytes, " bytes in ", Memory::name(), " memory");
  }
  return {pointer, [memory, label, size](void* block) { memory.deallocate(label, block, size); }};
}

/// The memory of the device on which `space` runs. Before 4.3 a process has only one.
template <class Memory, class Stream>
Memory memory_of_device([[maybe_unused]] int device, [[maybe_unused]] Stream stream) {
  if constexpr (requires { Memory::impl_create(device, stream); }) {
    return Memory::impl_create(device, stream);
  } else {
    return Memory();
  }
}

/// Before 4.0, Kokkos gives CUDA kernels the most shared memory and so the smallest L1 cache, which
/// limits the loads in flight. This asks for about `bytes` on each multiprocessor. It rounds down:
/// a few hundred bytes fit the smallest setting, and the driver takes far more for any other.
template <class Functor, class Policy, class Space>
void keep_l1_cache([[maybe_unused]] const Space& space, [[maybe_unused]] int bytes) {
#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION < 40000
  static std::atomic<int> granted{-1};
  if (bytes <= granted.load(std::memory_order_relaxed)) return;
  granted = bytes;
  using Driver = Kokkos::Impl::ParallelFor<Functor, Policy>;
  using Launch = Kokkos::Impl::CudaParallelLaunch<Driver, typename Policy::launch_bounds>;
  const auto most = static_cast<Index>(space.cuda_device_prop().sharedMemPerMultiprocessor);
  const auto percent = static_cast<int>(lesser<Index>(Index{100} * bytes / most, 100));
  // Only a hint, so a failure changes nothing but speed.
  static_cast<void>(cudaFuncSetAttribute(Launch::get_kernel_func(),
                                         cudaFuncAttributePreferredSharedMemoryCarveout, percent));
#endif
}

}  // namespace ulpzero::detail
