#include <ulpzero/backends/runtime.hpp>

#include <string>

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/backends/kokkos.hpp>

namespace ulpzero::detail {
namespace {

#if KOKKOS_VERSION >= 30700
bool has_ended() { return Kokkos::is_finalized(); }
void watch_for_end() {}
#else
bool ended = false;
bool has_ended() { return ended; }
void watch_for_end() {
  Kokkos::push_finalize_hook([] { ended = true; });
}
#endif

}  // namespace

bool start_kokkos(const char* op, int* argc, char** argv) {
  if (has_ended()) fail(ErrorKind::device, op, "Kokkos has ended, and cannot start again");
  const bool start = !Kokkos::is_initialized();
  if (start) {
    if (const std::string why = missing_device(); !why.empty()) {
      fail(ErrorKind::device, op, "this build needs a GPU, and finds none: ", why);
    }
    if (argc != nullptr && argv != nullptr) {
      Kokkos::initialize(*argc, argv);
    } else {
      Kokkos::initialize();
    }
  }
  watch_for_end();
  return start;
}

void end_kokkos() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

}  // namespace ulpzero::detail
