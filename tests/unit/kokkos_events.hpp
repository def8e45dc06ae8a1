#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ulpzero::conformance {

/// The labels that a Kokkos tool sees.
struct KokkosEvents {
  std::vector<std::string> kernels;
  std::vector<std::string> allocations;
  std::vector<std::string> fences;
};

KokkosEvents record_kokkos_events(const std::function<void()>& work);

/// False before Kokkos 3.5, which tells no tool of a fence.
bool fences_are_reported();

}  // namespace ulpzero::conformance
