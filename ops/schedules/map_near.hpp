// A map (see map.hpp) whose iterations and offsets have 31 bits, for lanes that take neighbouring
// iterations. On a GPU that finds an iteration's offsets in a fraction of the instructions.
#pragma once

#include <cstdint>
#include <cstdlib>

#include <ulpzero/ops/schedules/map.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline bool is_near(const Loops& loops, int operands) {
  bool near = loops.iterations() <= INT32_MAX;
  for (int n = 0; near && n < operands; ++n) {
    Index reach = 0;
    for (const Loop& loop : loops) reach += std::abs(loop.stride[n]) * (loop.extent - 1);
    near = reach <= INT32_MAX;
  }
  return near;
}

template <class Body, int N, int batch>
class NearMapKernel {
 public:
  using bounds = shapes::Map;

  NearMapKernel() = default;
  NearMapKernel(const Body& body, Loops loops, Alarm unless)
      : body_(body), unless_(unless), last_(static_cast<std::uint32_t>(loops.iterations() - 1)) {
    Loop inner = loops.pop();
    for (int n = 0; n < N; ++n) step_[n] = static_cast<std::uint32_t>(inner.stride[n]);
    for (Index inside = inner.extent; loops.size() > 0; inside *= inner.extent) {
      const Loop loop = loops.pop();
      Level& level = level_[levels_++];
      level.inside = NearDivider::by(inside);
      for (int n = 0; n < N; ++n)
        level.jump[n] = static_cast<std::uint32_t>(loop.stride[n] - inner.stride[n] * inner.extent);
      inner = loop;
    }
  }

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless_)) return;
    team.each([&](int group) {
      const std::uint32_t first =
          (static_cast<std::uint32_t>(task) * team.groups() + group) * lane_count * batch;
      each_lane([&](int lane) {
        if (first + lane <= last_) run(first + lane);
      });
    });
  }

 private:
  /// As in backends/access.hpp, but the operands share the division.
  struct Level {
    NearDivider inside;
    std::uint32_t jump[N];
  };

  ULPZERO_KERNEL void run(std::uint32_t first) const {
    // Past the end, the last iteration is fetched again.
    const auto number = [&](int i) { return lesser(first + i * lane_count, last_); };
    std::uint32_t sums[batch][N];
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i) {
      for (int n = 0; n < N; ++n) sums[i][n] = number(i) * step_[n];
    }
    ULPZERO_KEEP_LOOP
    for (int at = 0; at < levels_; ++at) {
      const Level& level = level_[at];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        const std::uint32_t steps = level.inside.quotient(number(i));
        for (int n = 0; n < N; ++n) sums[i][n] += steps * level.jump[n];
      }
    }

    Index offsets[batch][N];
    decltype(body_.fetch(0, offsets[0])) fetched[batch];
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i) {
      for (int n = 0; n < N; ++n) offsets[i][n] = static_cast<std::int32_t>(sums[i][n]);
      fetched[i] = body_.fetch(number(i), offsets[i]);
    }
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (first + i * lane_count <= last_) body_.commit(number(i), offsets[i], fetched[i]);
    }
  }

  Body body_;
  Alarm unless_;
  std::uint32_t last_ = 0;
  int levels_ = 0;
  std::uint32_t step_[N] = {};
  Level level_[max_rank - 1] = {};
};

/// `run_map`, with the cheaper kernel where the loops allow it.
template <int N, class Body>
void run_near_map(const Call& call, const char* phase, const Loops& loops, const Body& body,
                  Alarm unless) {
  const Index iterations = loops.iterations();
  if (iterations == 0 || !is_near(loops, N)) return run_map<N>(call, phase, loops, body, unless);
  // Narrow offsets leave registers for a double batch of single words.
  constexpr int batch = shapes::Map::batch * (sizeof(body.fetch(0, nullptr)) <= 8 ? 2 : 1);
  using Kernel = NearMapKernel<Body, N, batch>;
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(iterations, Index{groups} * lane_count * batch);
  launch(call, {phase, tasks, groups, 0, iterations}, Kernel(body, loops, unless));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
