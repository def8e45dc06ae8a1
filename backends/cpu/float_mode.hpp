#pragma once

#include <ulpzero/backends/queue.hpp>

namespace ulpzero::detail {

/// Runs tasks with rounding to nearest, subnormals kept and traps masked, then restores the
/// thread's own mode and flags. The tasks are behind a pointer, so no compiler can move their
/// arithmetic across the change of mode.
void run_in_standard_mode(TaskRange body, const void* kernel, Index first, Index last);

}  // namespace ulpzero::detail
