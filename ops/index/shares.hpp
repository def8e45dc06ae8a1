// Work that must keep an order: each lane, or each CPU thread, goes through a share of it alone.
#pragma once

#include <algorithm>
#include <type_traits>

#include <ulpzero/backends/indexing.hpp>
#include <ulpzero/ops/schedules/map_near.hpp>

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

/// Runs the body of a map (see map.hpp) for the iterations from `first` up to `last`, and commits
/// them in order.
template <int batch, int N, class Body>
ULPZERO_KERNEL void map_in_order(const Walk<N>& walk, Index first, Index last, const Body& body) {
  Spot<N> spot;
  const auto step = [&]<int size>(std::integral_constant<int, size>) {
    Index offsets[size][N];
    decltype(body.fetch(0, spot.offset)) fetched[size];
    ULPZERO_UNROLL
    for (int i = 0; i < size; ++i) {
      for (int n = 0; n < N; ++n) {
        offsets[i][n] = spot.offset[n];
        spot.offset[n] += walk.step(n);
      }
      fetched[i] = body.fetch(first + i, offsets[i]);
    }
    ULPZERO_UNROLL
    for (int i = 0; i < size; ++i) body.commit(first + i, offsets[i], fetched[i]);
  };
  while (first < last) {
    spot = walk.at(first);
    const Index end = lesser(first + spot.run, last);
    if constexpr (batch > 1) {
      for (; first + batch <= end; first += batch) step(std::integral_constant<int, batch>{});
    }
    for (; first < end; ++first) step(std::integral_constant<int, 1>{});
  }
}

/// A run of a map's iterations, line by line. The body may take a whole stretch of a line itself,
/// with `run(iteration, offsets, steps, count)`. One that says `any_order` ignores the iteration.
template <int N, class Body>
struct MapShare {
  Body body;
  Index size;
  Index iterations;
  Divider length;
  Index step[N];
  Walk<N> lines;

  MapShare(const Body& what, Loops loops, Index share)
      : body(what), size(share), iterations(loops.iterations()), step{} {
    const Loop line = loops.pop();
    length = Divider(line.extent);
    std::copy_n(line.stride, N, step);
    lines = Walk<N>(loops);
  }

  ULPZERO_KERNEL void operator()(Index share) const {
    Index first = share * size;
    const Index last = lesser(first + size, iterations);
    auto [line, skipped] = length.divide(first);
    for (Spot<N> spot = lines.at(line);; skipped = 0, lines.advance(spot, 1, ++line)) {
      const Index count = lesser(length.divisor() - skipped, last - first);
      Index offset[N];
      for (int n = 0; n < N; ++n) offset[n] = spot.offset[n] + skipped * step[n];
      if constexpr (requires { Body::any_order; }) {
        // Very short lines are gone through side by side, the last of them as usual.
        const Index whole = count == length.divisor() && count <= few
                                ? lesser(spot.run, length.divide(last - first).quotient) - 1
                                : 0;
        if (whole > count) {
          run_across(offset, whole);
          first += whole * count;
          lines.advance(spot, whole, line += whole);
          std::copy_n(spot.offset, N, offset);
        }
      }
      run(first, offset, count);
      first += count;
      if (first == last) return;
    }
  }

 private:
  static constexpr Index few = 8;

  ULPZERO_KERNEL void run_across(Index* offset, Index count) const {
    Index apart[N];
    for (int n = 0; n < N; ++n) apart[n] = lines.step(n);
    for (Index i = 0; i < length.divisor(); ++i) {
      body.run(0, offset, apart, count);
      for (int n = 0; n < N; ++n) offset[n] += step[n];
    }
  }

  ULPZERO_KERNEL void run(Index first, Index* offset, Index count) const {
    if constexpr (requires { body.run(first, offset, step, count); }) {
      body.run(first, offset, step, count);
    } else {
      for (Index i = first; i < first + count; ++i) {
        body.commit(i, offset, body.fetch(i, offset));
        for (int n = 0; n < N; ++n) offset[n] += step[n];
      }
    }
  }
};

/// For threads that each take `share` iterations in order.
template <int N, class Body>
void run_map_in_shares(const Call& call, const char* phase, const Loops& loops, Index share,
                       const Body& body, Alarm unless) {
  run_shares(call, phase, divide_up(loops.iterations(), share), loops.iterations(),
             MapShare<N, Body>(body, loops, share), unless);
}

/// `run_map`, for bodies so light that the cost of each step matters. Where a lane takes a run of
/// iterations, long lines then go by in a tight loop.
template <int N, class Body>
void run_light_map(const Call& call, const char* phase, const Loops& loops, const Body& body,
                   Alarm unless = {}) {
  if constexpr (shapes::interleaved) {
    run_near_map<N>(call, phase, loops, body, unless);
  } else {
    run_map_in_shares<N>(call, phase, loops, shapes::Indexing::share, body, unless);
  }
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
