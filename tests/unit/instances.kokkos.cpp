#include <ulpzero/tests/unit/instances.hpp>

#include <cstdint>
#include <thread>

#include <ulpzero/backends/graph.hpp>
#include <ulpzero/backends/instance_pair.hpp>
#include <ulpzero/backends/memory.hpp>
#include <ulpzero/backends/scratch.hpp>

namespace ulpzero::conformance {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

enum Signal : std::uint8_t { started, released, gave_up, signals };

struct Spin {
  volatile int* flags;

  KOKKOS_FUNCTION void operator()(int /*only*/) const {
    flags[started] = 1;
    std::int64_t patience = std::int64_t{1} << (on_host ? 35 : 26);
    while (flags[released] == 0 && patience > 0) --patience;
    flags[gave_up] = patience == 0 ? 1 : 0;
  }

  static constexpr bool on_host = std::is_same_v<Space::memory_space, Kokkos::HostSpace>;
};

}  // namespace

bool with_two_instances(const std::function<void(Executor, Executor)>& use) {
  return detail::with_instance_pair([&](const auto& first, const auto& second) {
    use(first, second);
    release(first);
    release(second);
  });
}

std::function<void()> capture(Executor exec, const std::function<void()>& work) {
  return detail::capture_graph(exec, work);
}

bool returns_while_busy(Executor first, Executor second, const std::function<void()>& work) {
  const Kokkos::View<int*> flags("flags", signals);
  Kokkos::fence();
  const auto is_set = [&](Signal signal) {
    int value = 0;
    copy_bytes(second, &value, flags.data() + signal, sizeof(value));
    fence(second);
    return value != 0;
  };
  const auto busy = detail::instance_of<Space>(first);
  std::thread launcher([&] {
    Kokkos::parallel_for("spin", Kokkos::RangePolicy<Space>(busy, 0, 1), Spin{flags.data()});
  });
  while (!is_set(started)) std::this_thread::yield();
  work();
  const int one = 1;
  copy_bytes(second, flags.data() + released, &one, sizeof(one));
  launcher.join();
  fence(first);
  return !is_set(gave_up);
}

}  // namespace ulpzero::conformance
