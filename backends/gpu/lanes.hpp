// On a GPU each thread is one lane, so lanes are plain scalars. A team is launched with the lanes
// as Kokkos's vector length, which makes threadIdx.x the lane and threadIdx.y the group.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/gpu/queue.hpp>
#include <ulpzero/backends/tile.hpp>

#define ULPZERO_KERNEL __device__ __forceinline__
#define ULPZERO_UNROLL _Pragma("unroll")
#define ULPZERO_IN_REGISTERS _Pragma("unroll")

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int lane_count = vendor::lanes;

template <class T>
using ScalarLanes = T;

using vendor::Ballot;
using vendor::count_bits;
using vendor::sync_lanes;

ULPZERO_KERNEL int lane_numbers() { return static_cast<int>(threadIdx.x); }

template <class F>
ULPZERO_KERNEL void each_lane(const F& f) {
  f(lane_numbers());
}

template <class F>
ULPZERO_KERNEL void each_lane_in_turn(const F& f) {
  each_lane(f);
}

template <Arithmetic T>
ULPZERO_KERNEL T lane_of(T x, int /*lane*/) {
  return x;
}

template <Arithmetic T>
ULPZERO_KERNEL void set_lane(T& x, int /*lane*/, std::type_identity_t<T> value) {
  x = value;
}

template <class T>
class PerLane {
 public:
  ULPZERO_KERNEL T& operator[](int /*lane*/) { return value_; }
  ULPZERO_KERNEL const T& operator[](int /*lane*/) const { return value_; }

 private:
  T value_;
};

template <Arithmetic T>
ULPZERO_KERNEL T larger(T a, T b) {
  if constexpr (std::is_same_v<T, float>) {
    return fmaxf(a, b);
  } else {
    return a > b ? a : b;
  }
}

template <int distance, Arithmetic T>
ULPZERO_KERNEL T shuffle_xor(T x) {
  const auto bits = bit_cast<Word<T>>(x);
  Word<T> result = vendor::shuffle_xor(static_cast<std::uint32_t>(bits), distance);
  if constexpr (sizeof(T) == 8) {
    result |= Word<T>{vendor::shuffle_xor(static_cast<std::uint32_t>(bits >> 32), distance)} << 32;
  }
  return bit_cast<T>(result);
}

template <int bit, Arithmetic T>
ULPZERO_KERNEL T select_by_lane(T set, T clear) {
  return (lane_numbers() & bit) != 0 ? set : clear;
}

template <class F>
ULPZERO_KERNEL Ballot ballot(const F& condition) {
  return vendor::ballot(condition(lane_numbers()));
}

ULPZERO_KERNEL int count_trailing_zeros(unsigned bits) {
  return static_cast<int>(__ffs(static_cast<int>(bits))) - 1;
}

ULPZERO_KERNEL void atomic_min(std::uint64_t* target, std::uint64_t value) {
  using Vendors = unsigned long long;  // NOLINT(google-runtime-int)
  atomicMin(reinterpret_cast<Vendors*>(target), Vendors{value});
}

ULPZERO_KERNEL std::uint32_t count_in_scratch(std::uint32_t* counter, std::uint32_t amount = 1) {
  return atomicAdd(counter, amount);
}

/// Makes the compiler forget what it has derived from x, so that it keeps x alone in registers.
template <class T>
ULPZERO_KERNEL void forget_derived(T& x) {
  if constexpr (std::is_same_v<T, float>) vendor::make_opaque(x);
}

/// A pointer that the compiler knows not to be into scratch.
template <class T>
ULPZERO_KERNEL T* global_pointer(std::uintptr_t address) {
  return static_cast<T*>(vendor::global_pointer(address));
}

/// A store that the cache should drop before anything that will be read again.
template <class P>
ULPZERO_KERNEL void store_once(std::uintptr_t address, P piece) {
  vendor::store_once(global_pointer<P>(address), piece);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
