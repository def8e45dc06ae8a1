#pragma once

#include <functional>

#include <ulpzero/backends/executor.hpp>

namespace ulpzero::conformance {

/// Calls `use` with two instances of the device, unless Kokkos has only one. Says whether it did.
bool with_two_instances(const std::function<void(Executor, Executor)>& use);

/// Keeps the first instance busy, and calls `work`, which may use the second. Says whether that
/// returned while the first was still busy, which it stays for several seconds at most.
bool returns_while_busy(Executor first, Executor second, const std::function<void()>& work);

/// Captures what `work` queues on a GPU's instance, and returns a function that replays it. Throws
/// if `work` allocates or waits, or if this build has no graphs.
std::function<void()> capture(Executor exec, const std::function<void()>& work);

}  // namespace ulpzero::conformance
