#include <ulpzero/tests/unit/kokkos_events.hpp>

#include <Kokkos_Core.hpp>
#include <utility>

namespace ulpzero::conformance {
namespace {

KokkosEvents events;

void on_kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  events.kernels.emplace_back(label);
}

void on_fence(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  events.fences.emplace_back(label);
}

void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                   std::uint64_t /*bytes*/) {
  events.allocations.emplace_back(label);
}

struct Listening {
  Listening() { listen(true); }
  ~Listening() { listen(false); }

  static void listen(bool on) {
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_begin_parallel_for_callback(on ? on_kernel : nullptr);
    tools::set_begin_parallel_reduce_callback(on ? on_kernel : nullptr);
    tools::set_begin_fence_callback(on ? on_fence : nullptr);
    tools::set_allocate_data_callback(on ? on_allocation : nullptr);
  }
};

}  // namespace

KokkosEvents record_kokkos_events(const std::function<void()>& work) {
  const Listening listening;
  events = {};
  work();
  return events;
}

bool fences_are_reported() {
  return !record_kokkos_events([] { Kokkos::fence(); }).fences.empty();
}

}  // namespace ulpzero::conformance
