// CUDA's spelling of what gpu/ needs.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <ulpzero/backends/kokkos.hpp>

/// A name of the runtime's, without its prefix.
#define ULPZERO_GPU(name) cuda##name

namespace ulpzero::detail::vendor {

using Execution = Kokkos::Cuda;
using Memory = Kokkos::CudaSpace;
using PinnedMemory = Kokkos::CudaHostPinnedSpace;
using Properties = cudaDeviceProp;
using Ballot = std::uint32_t;

inline constexpr const char* backend = "cuda";
inline constexpr int lanes = 32;
inline constexpr Ballot all_lanes = ~Ballot{0};

inline int device_of(const Execution& space) { return space.cuda_device(); }
inline cudaStream_t stream_of(const Execution& space) { return space.cuda_stream(); }

/// The GPU that alone can reach this memory, or one of these.
enum Owner : int { everyone = -1, host_only = -2 };

inline int owner_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    return host_only;
  }
  if (attributes.type == cudaMemoryTypeDevice) return attributes.device;
  return attributes.type == cudaMemoryTypeUnregistered ? host_only : everyone;
}

/// The second launch bound: CUDA counts teams on a multiprocessor.
constexpr int occupancy_bound(int teams) { return teams; }

__device__ inline std::uint32_t shuffle_xor(std::uint32_t word, int distance) {
  return __shfl_xor_sync(all_lanes, word, distance);
}
/// Lets the compiler keep a value that is equal in all lanes in a uniform register.
__device__ inline int uniform(int value) { return __shfl_sync(all_lanes, value, 0); }
__device__ inline Ballot ballot(bool condition) { return __ballot_sync(all_lanes, condition); }
__device__ inline int count_bits(Ballot bits) { return __popc(bits); }
__device__ inline void* global_pointer(std::uintptr_t address) {
  return __cvta_global_to_generic(address);
}
__device__ inline void make_opaque(float& x) { asm volatile("" : "+f"(x)); }
template <class T>
__device__ void store_once(T* to, T value) {
  __stcs(to, value);
}
__device__ inline void sync_lanes() { __syncwarp(); }

}  // namespace ulpzero::detail::vendor
