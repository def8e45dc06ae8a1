#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ulpzero::conformance {

/// The labels that a Kokkos tool sees.
struct KokkosEvents {
  std::vector<std::string> kernels;
  std::vector<std::string> allocations;
};

KokkosEvents record_kokkos_events(const std::function<void()>& work);

}  // namespace ulpzero::conformance
