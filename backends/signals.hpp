// What the teams of one launch can tell each other through memory. Each access is atomic and orders
// no other, so a word must carry both its message and the mark that it has arrived.
#pragma once

#include <cstdint>
#include <thread>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

#if defined(ULPZERO_DEVICE_SIDE) && ULPZERO_BACKEND_CUDA

ULPZERO_KERNEL std::uint64_t take_ticket(std::uint64_t* counter) {
  using Vendors = unsigned long long;  // NOLINT(google-runtime-int)
  return atomicAdd(reinterpret_cast<Vendors*>(counter), Vendors{1});
}
ULPZERO_KERNEL void post(std::uint64_t* word, std::uint64_t value) {
  *static_cast<volatile std::uint64_t*>(word) = value;
}
ULPZERO_KERNEL std::uint64_t peek(const std::uint64_t* word) {
  return *static_cast<const volatile std::uint64_t*>(word);
}

#else

/// Adds one to the counter, and returns what it was.
ULPZERO_KERNEL std::uint64_t take_ticket(std::uint64_t* counter) {
  return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}
ULPZERO_KERNEL void post(std::uint64_t* word, std::uint64_t value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
ULPZERO_KERNEL std::uint64_t peek(const std::uint64_t* word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}

#endif

/// Goes between two peeks. A CPU thread may be waiting for one that needs its core.
ULPZERO_KERNEL void give_way() {
#if !defined(ULPZERO_DEVICE_SIDE) || ULPZERO_BACKEND_EMULATED
  std::this_thread::yield();
#elif ULPZERO_BACKEND_HIP
  __builtin_amdgcn_s_sleep(1);
#endif
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
