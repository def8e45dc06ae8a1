// Work that must keep an order: each lane, or each CPU thread, goes through a share of it alone.
#pragma once

#include <ulpzero/backends/indexing.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The lanes of a group that take a share each.
inline constexpr int sharing_lanes = shapes::interleaved ? lane_count : 1;

template <class Body>
struct ShareKernel {
  using bounds = shapes::Indexing;

  Body body;
  Index shares;
  Alarm unless;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * sharing_lanes;
      if constexpr (sharing_lanes == 1) {
        body(first);
      } else {
        each_lane([&](int lane) {
          if (first + lane < shares) body(first + lane);
        });
      }
    });
  }
};

/// The shares that keep the device busy.
inline Index busy_shares(const Call& call) { return call.busy_groups() * sharing_lanes; }

/// Calls body(share) for each share, unless an earlier kernel has raised the alarm.
template <class Body>
void run_shares(const Call& call, const char* phase, Index shares, Index elements, const Body& body,
                Alarm unless = {}) {
  using Kernel = ShareKernel<Body>;
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  launch(call, {phase, divide_up(shares, Index{groups} * sharing_lanes), groups, 0, elements},
         Kernel{body, shares, unless});
}

/// Calls f(iteration, offsets) for each iteration from `first` up to `last`, in order.
template <int N, class F>
ULPZERO_KERNEL void walk_through(const Walk<N>& walk, Index first, Index last, const F& f) {
  while (first < last) {
    Spot<N> spot = walk.at(first);
    for (const Index end = lesser(first + spot.run, last); first < end; ++first) {
      f(first, spot.offset);
      for (int n = 0; n < N; ++n) spot.offset[n] += walk.step(n);
    }
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
