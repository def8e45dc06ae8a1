// The launches that calls would make, without making them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <ulpzero/core/portable.hpp>

namespace ulpzero {

struct Launch {
  std::string label;   ///< "ulpzero::op::phase", as Kokkos Tools see it.
  std::int64_t tasks;  ///< Pieces of work. Each team loops over its share.
  std::int64_t teams;
  int team_threads;
  int team_scratch;      ///< Bytes.
  int max_team_threads;  ///< What this kernel's registers and the limits allow.
};

struct Plan {
  std::vector<Launch> launches;
  std::int64_t scratch_bytes = 0;  ///< The most that one of the calls would lease.
};

/// Runs `calls`, in which this thread's operators check shapes and types and plan their launches,
/// but touch no memory. Tensors may have null data, which counts as well aligned.
ULPZERO_API Plan plan(const std::function<void()>& calls);

}  // namespace ulpzero
