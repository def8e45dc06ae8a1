// HIP's spelling of what gpu/ needs.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include <ulpzero/backends/kokkos.hpp>

/// A name of the runtime's, without its prefix.
#define ULPZERO_GPU(name) hip##name

namespace ulpzero::detail::vendor {

using Execution = HipExecution;
using Memory = HipMemory;
using PinnedMemory = HipPinnedMemory;
using Properties = hipDeviceProp_t;
using Ballot = std::uint64_t;

inline constexpr const char* backend = "hip";
inline constexpr int lanes = HipTraits::WarpSize;

inline int device_of(const Execution& space) { return space.hip_device(); }
inline hipStream_t stream_of(const Execution& space) { return space.hip_stream(); }

/// The GPU that alone can reach this memory, or one of these.
enum Owner : int { everyone = -1, host_only = -2 };

inline int owner_of(const void* pointer) {
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, pointer) != hipSuccess) {
    static_cast<void>(hipGetLastError());
    return host_only;
  }
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = attributes.type;
  if (type == hipMemoryTypeUnregistered) return host_only;
#else
  const hipMemoryType type = attributes.memoryType;
#endif
  return type == hipMemoryTypeDevice && attributes.isManaged == 0 ? attributes.device : everyone;
}

/// The second launch bound: HIP counts wavefronts on each of a compute unit's four SIMD units.
/// Kokkos reads it as a count of teams, so no value but 1 suits both.
constexpr int occupancy_bound(int /*teams*/) { return 1; }

__device__ inline std::uint32_t shuffle_xor(std::uint32_t word, int distance) {
  return __shfl_xor(word, distance, lanes);
}
/// Lets the compiler keep a value that is equal in all lanes in a scalar register.
__device__ inline int uniform(int value) { return __builtin_amdgcn_readfirstlane(value); }
__device__ inline Ballot ballot(bool condition) { return __ballot(static_cast<int>(condition)); }
__device__ inline int count_bits(Ballot bits) { return static_cast<int>(__popcll(bits)); }
__device__ inline void* global_pointer(std::uintptr_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}
__device__ inline void make_opaque(float& x) { asm volatile("" : "+v"(x)); }
template <class T>
__device__ void store_once(T* to, T value) {
  __builtin_nontemporal_store(value, to);
}

/// A wavefront runs in step, so only the compiler and the memory system need holding back.
__device__ inline void sync_lanes() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace ulpzero::detail::vendor
