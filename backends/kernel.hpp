// All that a schedule may use. Each backend supplies, in namespace `kernel`:
//
//   lane_count, Lanes<T>   A group of values with the operations of core/math/scalar.hpp, and
//                          `larger`, `shuffle_xor`, `select_by_lane` and `lane_numbers`.
//   each_lane, PerLane<T>  Scalar code run as every lane, with `lane_of`, `set_lane`, `sync_lanes`.
//   Team, PerGroup<T>      Groups that share scratch. A team's body is a series of phases,
//                          `team.each(...)`, with `team.barrier()` where one reads what another
//                          wrote.
//   load_tile, store_tile  Between memory and lanes: see tile.hpp.
//   load_pack, store_pack  Between memory and the values of one lane.
//   exclusive_sum          Over the lanes of one group.
//   shapes                 The sizes of register tiles.
//   launch, kernel_groups  A kernel is a functor `(Team&, Index task)` that states its `bounds`.
//
// ULPZERO_KERNEL marks functions that run in kernels. ULPZERO_UNROLL goes before a loop over the
// slots of a tile, and ULPZERO_IN_REGISTERS before a loop that only a GPU should unroll.
#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/config.hpp>

#if !defined(ULPZERO_DEVICE_SIDE)
#include <ulpzero/backends/cpu/collectives.hpp>
#include <ulpzero/backends/cpu/shapes.hpp>
#include <ulpzero/backends/cpu/team.hpp>
#include <ulpzero/backends/cpu/tile.hpp>
#else
#if ULPZERO_BACKEND_EMULATED
#include <ulpzero/backends/emulated/team.hpp>
#else
#include <ulpzero/backends/gpu/team.hpp>
#endif
#include <ulpzero/backends/gpu/collectives.hpp>
#include <ulpzero/backends/gpu/shapes.hpp>
#include <ulpzero/backends/gpu/tile.hpp>
#endif

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

#ifdef ULPZERO_DEVICE_SIDE
inline constexpr Side this_side = Side::device;
#else
inline constexpr Side this_side = Side::host;
#endif

/// Two values that travel together, in a lane or in memory.
template <class A, class B>
struct Pair {
  A first;
  B second;
};

template <class T>
struct LanesOf {
  using Type = ScalarLanes<T>;
};
template <class A, class B>
struct LanesOf<Pair<A, B>> {
  using Type = Pair<ScalarLanes<A>, ScalarLanes<B>>;
};
template <class T>
using Lanes = typename LanesOf<T>::Type;

template <class Mask, class A, class B>
ULPZERO_KERNEL Pair<A, B> select(const Mask& mask, const Pair<A, B>& a, const Pair<A, B>& b) {
  return {math::select(mask, a.first, b.first), math::select(mask, a.second, b.second)};
}
using math::select;

template <int distance, class A, class B>
ULPZERO_KERNEL Pair<A, B> shuffle_xor(const Pair<A, B>& x) {
  return {shuffle_xor<distance>(x.first), shuffle_xor<distance>(x.second)};
}

template <int bit, class A, class B>
ULPZERO_KERNEL Pair<A, B> select_by_lane(const Pair<A, B>& set, const Pair<A, B>& clear) {
  return {select_by_lane<bit>(set.first, clear.first),
          select_by_lane<bit>(set.second, clear.second)};
}

template <class A, class B>
ULPZERO_KERNEL auto lane_of(const Pair<A, B>& x, int lane) {
  return Pair<math::ScalarOf<A>, math::ScalarOf<B>>{lane_of(x.first, lane),
                                                    lane_of(x.second, lane)};
}

template <class A, class B, class Scalars>
ULPZERO_KERNEL void set_lane(Pair<A, B>& x, int lane, const Scalars& value) {
  set_lane(x.first, lane, value.first);
  set_lane(x.second, lane, value.second);
}

/// Reports a bad position. Kernels queued later see it through `is_raised`.
ULPZERO_KERNEL void raise(const Alarm& alarm, Index position) {
  atomic_min(alarm.first, static_cast<std::uint64_t>(position));
  if (alarm.raised != nullptr) *alarm.raised = 1;
}

ULPZERO_KERNEL bool is_raised(const Alarm& alarm) {
  return alarm.first != nullptr && *alarm.first != Alarm::silent;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
