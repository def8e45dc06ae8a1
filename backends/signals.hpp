// What the teams of one launch can tell each other through memory. Each access is atomic and orders
// no other, so a word must carry both its message and the mark that it has arrived.
#pragma once

#include <cstdint>
#include <thread>
#include <type_traits>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

// A word is a std::uint32_t or a std::uint64_t.

#if defined(ULPZERO_DEVICE_SIDE) && ULPZERO_BACKEND_CUDA

template <class W>
using VendorWord =
    std::conditional_t<sizeof(W) == 4, unsigned, unsigned long long>;  // NOLINT(google-runtime-int)

template <class W>
ULPZERO_KERNEL W add_to(W* word, std::type_identity_t<W> amount) {
  return atomicAdd(reinterpret_cast<VendorWord<W>*>(word), VendorWord<W>{amount});
}
template <class W>
ULPZERO_KERNEL void lift_to(W* word, std::type_identity_t<W> value) {
  atomicMax(reinterpret_cast<VendorWord<W>*>(word), VendorWord<W>{value});
}
template <class W>
ULPZERO_KERNEL void overwrite(W* word, std::type_identity_t<W> value) {
  atomicExch(reinterpret_cast<VendorWord<W>*>(word), VendorWord<W>{value});
}
template <class W>
ULPZERO_KERNEL void post(W* word, std::type_identity_t<W> value) {
  *static_cast<volatile W*>(word) = value;
}
template <class W>
ULPZERO_KERNEL W peek(const W* word) {
  return *static_cast<const volatile W*>(word);
}

#else

/// Returns what the word was.
template <class W>
ULPZERO_KERNEL W add_to(W* word, std::type_identity_t<W> amount) {
  return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}
/// Leaves the greater of the word and the value.
template <class W>
ULPZERO_KERNEL void lift_to(W* word, std::type_identity_t<W> value) {
  W seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
}
/// For a word that many may write at once.
template <class W>
ULPZERO_KERNEL void overwrite(W* word, std::type_identity_t<W> value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
/// For a word with one writer.
template <class W>
ULPZERO_KERNEL void post(W* word, std::type_identity_t<W> value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
template <class W>
ULPZERO_KERNEL W peek(const W* word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}

#endif

/// The number of teams that took a ticket before this one.
ULPZERO_KERNEL std::uint64_t take_ticket(std::uint64_t* counter) { return add_to(counter, 1); }

/// Goes between two peeks. A CPU thread may be waiting for one that needs its core.
ULPZERO_KERNEL void give_way() {
#if !defined(ULPZERO_DEVICE_SIDE) || ULPZERO_BACKEND_EMULATED
  std::this_thread::yield();
#elif ULPZERO_BACKEND_HIP
  __builtin_amdgcn_s_sleep(1);
#endif
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
