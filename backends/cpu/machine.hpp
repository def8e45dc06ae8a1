// What the operating system says of the CPU and its memory.
#pragma once

#include <ulpzero/backends/devices.hpp>
#include <ulpzero/core/integer.hpp>

namespace ulpzero::detail {

/// A CPU team is one group, and its scratch is on the thread's stack.
inline constexpr int cpu_team_scratch = 32 << 10;

Limits cpu_limits(int threads);
DeviceInfo describe_cpu(const Limits& limits);
Index available_host_memory();

}  // namespace ulpzero::detail
