// Short loops that a whole team runs together.
#pragma once

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Runs f(i) for each i below `count`.
template <class F>
ULPZERO_KERNEL void share_out(Team& team, int count, const F& f) {
  team.each([&](int group) {
    for (int first = group * lane_count; first < count; first += team.groups() * lane_count) {
      each_lane([&](int lane) {
        if (first + lane < count) f(first + lane);
      });
    }
  });
}

/// Calls put(i, get(0) + ... + get(i - 1), get(i)) for each i below `count`, over integers, and
/// ends with a barrier. `shared` is scratch for one value of each group.
template <class T, class Get, class Put>
ULPZERO_KERNEL void scan_in_team(Team& team, T* shared, int count, const Get& get, const Put& put) {
  const int threads = team.groups() * lane_count;
  const int share = count <= threads ? 1 : (count + threads - 1) / threads;
  const auto for_share = [&](int group, int lane, const auto& f) {
    const int thread = group * lane_count + lane;
    if (share == 1) {
      if (thread < count) f(thread);
      return;
    }
    for (int i = thread * share; i < lesser((thread + 1) * share, count); ++i) f(i);
  };

  struct Sums {
    PerLane<T> own;
    PerLane<T> before;
  };
  PerGroup<Sums> sums;
  team.each([&](int group) {
    if (group * lane_count * share >= count) return;
    PerLane<T>& own = sums[group].own;
    each_lane([&](int lane) {
      own[lane] = 0;
      for_share(group, lane, [&](int i) { own[lane] += get(i); });
      sums[group].before[lane] = own[lane];
    });
    exclusive_sum(sums[group].before);
    each_lane([&](int lane) {
      if (lane == lane_count - 1) shared[group] = sums[group].before[lane] + own[lane];
    });
  });
  team.barrier();
  team.each([&](int group) {
    if (group * lane_count * share >= count) return;
    T earlier = 0;
    ULPZERO_KEEP_LOOP
    for (int other = 0; other < group; ++other) earlier += shared[other];
    each_lane([&](int lane) {
      T before = earlier + sums[group].before[lane];
      for_share(group, lane, [&](int i) {
        const T value = share == 1 ? sums[group].own[lane] : get(i);
        put(i, before, value);
        before += value;
      });
    });
  });
  team.barrier();
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
