// Operators take their working memory from a pool for each device and stream, so a steady loop
// neither allocates nor fences.
#pragma once

#include <cstdint>

#include <ulpzero/backends/executor.hpp>

namespace ulpzero {

/// The bytes that the pool of `exec` holds.
ULPZERO_API std::int64_t scratch_bytes(Executor exec);

/// Waits for `exec`, then frees its pool. Call it before destroying a stream. Kokkos::finalize
/// frees all pools.
ULPZERO_API void release(Executor exec);

}  // namespace ulpzero
