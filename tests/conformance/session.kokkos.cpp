#include <ulpzero/tests/conformance/session.hpp>

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <ulpzero/backends/devices.hpp>

namespace ulpzero::conformance {

Session::Session() {
  if (const std::string why = missing_device(); !why.empty()) {
    throw std::runtime_error("this is a " + build_info().backend +
                             " build, and it finds no GPU: " + why);
  }
  // Kokkos warns when this is unset. Binding would hurt when processes share cores.
  setenv("OMP_PROC_BIND", "false", /*replace=*/0);  // NOLINT(concurrency-mt-unsafe)
  Kokkos::initialize();
}

Session::~Session() { Kokkos::finalize(); }

}  // namespace ulpzero::conformance
