#include <ulpzero/backends/devices.hpp>

#include <ulpzero/backends/queue.hpp>
#include <ulpzero/build_flags.hpp>
#include <ulpzero/config.hpp>

namespace ulpzero {

DeviceInfo describe(Executor exec) { return detail::open_queue("describe", exec)->describe(); }

std::vector<DeviceInfo> devices() {
  const DeviceInfo cpu = detail::open_queue("devices", Executor::host())->describe();
  std::vector<DeviceInfo> all = detail::list_gpus();
  all.push_back(cpu);
  return all;
}

BuildInfo build_info() {
  return {ULPZERO_VERSION, ULPZERO_BACKEND_NAME,    detail::kokkos_version(), ULPZERO_COMPILER,
          ULPZERO_FLAGS,   ULPZERO_DEVICE_COMPILER, ULPZERO_DEVICE_FLAGS};
}

}  // namespace ulpzero
