// The C API inside a program that runs Kokkos itself.
#include <cstdio>
#include <string>
#include <thread>

#include <Kokkos_Core.hpp>

#include <ulpzero/ulpzero.h>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  int failures = 0;
  const auto check = [&](bool holds, const char* what) {
    if (holds) return;
    std::printf("failed: %s\n", what);
    ++failures;
  };
  check(ulpzero_fence(ULPZERO_DEVICE) == ULPZERO_OK, "calls need no ulpzero_initialize");
  check(ulpzero_initialize(nullptr, nullptr) == ULPZERO_OK, "it joins");
  check(ulpzero_finalize() == ULPZERO_OK && Kokkos::is_initialized(), "it leaves Kokkos running");

  const auto says = [](const char* words) {
    return std::string(ulpzero_error_message()).find(words) != std::string::npos;
  };
  ulpzero_fence(7);
  std::thread([&] {
    check(!says("exec is"), "a new thread has no message");
    ulpzero_fence(8);
    check(says("exec is 8"), "a thread gets its own message");
  }).join();
  check(says("exec is 7"), "another thread leaves the message alone");
  return failures;
}
