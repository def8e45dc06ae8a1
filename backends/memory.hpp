// Untyped memory for programs that hold no Kokkos::View.
#pragma once

#include <cstdint>
#include <memory>

#include <ulpzero/backends/executor.hpp>

namespace ulpzero {

/// Uninitialized bytes in the memory space of `exec`, aligned to 64 or more. Drop every copy before
/// Kokkos ends.
ULPZERO_API std::shared_ptr<void> allocate(Executor exec, std::int64_t bytes);

/// Queues a copy on `exec`. Each side is host memory or memory that `exec` reaches.
ULPZERO_API void copy_bytes(Executor exec, void* to, const void* from, std::int64_t bytes);

/// Waits for the work queued on `exec`, and throws if any of it failed.
ULPZERO_API void fence(Executor exec);

/// The bytes that `allocate` could give now. On the CPU it respects the process's control group.
ULPZERO_API std::int64_t available_memory(Executor exec);

}  // namespace ulpzero
