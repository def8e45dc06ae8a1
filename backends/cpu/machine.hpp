// What the operating system says of the CPU and its memory.
#pragma once

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// A CPU team is one group, and its scratch is on the thread's stack.
inline constexpr int cpu_team_scratch = 32 << 10;

/// Of the largest cache, or 0 if that is not known.
Index cpu_cache_bytes();
Limits cpu_limits(int threads);
DeviceInfo describe_cpu(const Limits& limits);
Index available_host_memory();

/// For memory that has not been touched yet. It is only advice, and small blocks get none.
ULPZERO_API void ask_for_huge_pages(void* data, Index bytes);

}  // namespace ulpzero::detail
