#include <ulpzero/backends/queue.hpp>

#include <ulpzero/backends/cpu/host_queue.hpp>
#include <ulpzero/backends/kokkos.hpp>

namespace ulpzero::detail {

std::shared_ptr<const Queue> open_queue(const char* op, Executor exec) {
  if (!Kokkos::is_initialized()) {
    fail(ErrorKind::device, op,
         "Kokkos is not running; call between Kokkos::initialize and Kokkos::finalize");
  }
  if (!exec.asks_for_host()) {
    if (auto queue = open_device_queue(exec)) return queue;
  }
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (exec.instance() == nullptr || is_space<Host>(exec)) {
    return std::make_shared<HostQueue<Host>>(instance_of<Host>(exec));
  }
#ifdef KOKKOS_ENABLE_SERIAL
  if (is_space<Kokkos::Serial>(exec)) {
    return std::make_shared<HostQueue<Kokkos::Serial>>(instance_of<Kokkos::Serial>(exec));
  }
#endif
  fail(ErrorKind::device, op, "this build has no backend for the execution space ",
       exec.space_name());
}

bool tools_loaded() { return Kokkos::Tools::profileLibraryLoaded(); }

void at_finalize(void (*hook)()) { Kokkos::push_finalize_hook(hook); }

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

}  // namespace ulpzero::detail
