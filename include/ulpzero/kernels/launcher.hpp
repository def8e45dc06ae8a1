// How a user's kernels are launched, and the simplest of them.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <ulpzero/kernels/box.hpp>
#include <ulpzero/kernels/tile.hpp>
#include <ulpzero/ops/user/user_call.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::user {

/// One call on a space, in the form for a GPU or that for a CPU.
template <class Space, bool gpu>
struct Launcher {
  static constexpr bool for_gpu = gpu;
  /// A CPU's tile is short, so that its thread does not stop reading for long.
  template <class V>
  using Shape = TileShape<gpu, sizeof(V), gpu ? 128 : 32>;

  detail::UserCall& call;
  const Space& space;
  const std::string& label;

  /// Any but the `main` phase adds its name to the label.
  template <class Kernel>
  void operator()(const char* phase, bool main, Index tasks, const Kernel& kernel) const {
    const std::string name = main ? label : label + "::" + phase;
    if constexpr (is_gpu<Space>) {
      constexpr int scratch =
          std::is_empty_v<typename Kernel::Shared> ? 0 : sizeof(typename Kernel::Shared);
      const Index teams = call.teams(phase, tasks, Kernel::Shape::threads, scratch);
      if (teams != 0) launch_on_gpu(call.op(), name, space, teams, tasks, kernel);
    } else {
      call.run_on_threads(name, phase, run_tasks<Kernel>, &kernel, tasks);
    }
  }
};

/// Calls use(launcher, positions, their number).
template <class Space, class Indices, class Use>
void with_launcher(const char* op, const std::string& label, const Space& space,
                   const Indices& indices, const Use& use) {
  detail::UserCall call(op, space);
  const auto box = as_box(indices);
  const Index count = call.check_box(box.begin, box.end);
  if constexpr (may_be_device<Space>) {
    if (call.on_device())
      return use(Launcher<Space, true>{call, space, label}, Positions(box), count);
  }
  if constexpr (!is_gpu<Space>)
    use(Launcher<Space, false>{call, space, label}, Positions(box), count);
}

/// Has the team call f(i, indices...) for the positions first + i.
template <bool gpu, class Team, std::size_t rank, class F>
ULPZERO_FN void visit(const Team& team, const Positions<rank>& positions, Index first, Index count,
                      const F& f) {
  if constexpr (gpu) {
    team.each(static_cast<int>(count),
              [&](int i) { positions.at(first + i, [&](auto... indices) { f(i, indices...); }); });
  } else {
    positions.in_order(first, count, f);
  }
}

template <bool gpu, std::size_t rank, class F>
struct ForKernel {
  struct Shape {
    static constexpr bool for_gpu = gpu;
    static constexpr int threads = 128;
  };
  struct Shared {};

  Positions<rank> positions;
  F body;
  Index count;
  Index chunk;

  template <class Team>
  ULPZERO_FN void operator()(const Team& team, Shared& /*shared*/, Index task) const {
    const Index first = task * chunk;
    visit<gpu>(team, positions, first, detail::lesser(chunk, count - first),
               [&](auto /*place*/, auto... indices) { body(indices...); });
  }
};

template <class Launch, std::size_t rank, class F>
void run_for(const Launch& launch, const Positions<rank>& positions, Index count, const F& body) {
  using Kernel = ForKernel<Launch::for_gpu, rank, F>;
  constexpr int threads = Kernel::Shape::threads;
  const Index chunk = Launch::for_gpu ? threads : launch.call.chunk(count, 1, threads);
  launch("for", true, detail::divide_up(count, chunk), Kernel{positions, body, count, chunk});
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
