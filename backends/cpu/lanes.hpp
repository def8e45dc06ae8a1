// A group of lanes on one CPU thread, for the CPU and emulated backends.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <ulpzero/backends/cpu/simd.hpp>
#include <ulpzero/backends/cpu/simd_instructions.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

using math::larger;
using math::select_by_lane;
using math::shuffle_xor;

template <class T>
using ScalarLanes = math::Simd<T>;

template <math::Arithmetic T>
ULPZERO_FN T larger(T a, T b) {
  return a > b ? a : b;
}

/// Runs scalar code as each lane of the group.
template <class F>
ULPZERO_FN void each_lane(const F& f) {
  for (int lane = 0; lane < lane_count; ++lane) f(lane);
}

/// The same where speed matters less than the time to compile a copy of f for each lane.
template <class F>
ULPZERO_FN void each_lane_in_turn(const F& f) {
  ULPZERO_KEEP_LOOP
  for (int lane = 0; lane < lane_count; ++lane) f(lane);
}

template <class T>
ULPZERO_FN T lane_of(const math::Simd<T>& x, int lane) {
  return x.lane(lane);
}

template <class T>
ULPZERO_FN void set_lane(math::Simd<T>& x, int lane, std::type_identity_t<T> value) {
  x.set_lane(lane, value);
}

template <int... i>
ULPZERO_FN math::Simd<int> lane_numbers(std::integer_sequence<int, i...> /*lanes*/) {
  math::Simd<int> result;
  for (int p = 0; p < result.parts; ++p)
    result.part[p] = math::Register<int>{i...} + p * result.width;
  return result;
}

ULPZERO_FN math::Simd<int> lane_numbers() {
  return lane_numbers(std::make_integer_sequence<int, math::Simd<int>::width>());
}

/// A variable of each lane's own, in code under `each_lane`.
template <class T>
using PerLane = T[lane_count];

/// Makes one lane's writes to scratch visible to the others of its group.
ULPZERO_FN void sync_lanes() {}

template <class T>
ULPZERO_FN void forget_derived(T& /*x*/) {}

ULPZERO_FN int count_trailing_zeros(unsigned bits) { return __builtin_ctz(bits); }

ULPZERO_FN void atomic_min(std::uint64_t* target, std::uint64_t value) {
  std::uint64_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (value < seen && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
}

/// Adds to a counter in team scratch, and returns what it was. A team runs on one thread here.
ULPZERO_FN std::uint32_t count_in_scratch(std::uint32_t* counter, std::uint32_t amount = 1) {
  return std::exchange(*counter, *counter + amount);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
