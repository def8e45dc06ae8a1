// Operators take their working memory from a pool for each device and stream, so a steady loop
// neither allocates nor fences.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/backends/executor.hpp>

namespace ulpzero {

/// The bytes that the pool of `exec` holds.
ULPZERO_API std::int64_t scratch_bytes(Executor exec);

/// Keeps each pool within so many bytes from its next use on, or with no value, lifts the limit. A
/// call that needs more throws before it writes. To stay within the limit a GPU's pool may wait for
/// its stream and free what it holds, which a captured graph must then no longer use.
ULPZERO_API void set_scratch_limit(std::optional<std::int64_t> bytes);

/// Waits for `exec`, then frees its pool. Call it before destroying a stream. Kokkos::finalize
/// frees all pools.
ULPZERO_API void release(Executor exec);

}  // namespace ulpzero
