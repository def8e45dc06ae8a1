#pragma once

#include <ulpzero/backends/limits.hpp>
#include <ulpzero/config.hpp>

namespace ulpzero::detail {

/// A small GPU, so that modest inputs already take the paths that large ones take on a real card.
inline constexpr Limits emulated_limits{.teams = (1 << 30) / ULPZERO_EMULATED_LANES,
                                        .threads = 1 << 30,
                                        .team_threads = 1024,
                                        .team_scratch = 47 << 10,
                                        .lanes = ULPZERO_EMULATED_LANES,
                                        .units = 2};

}  // namespace ulpzero::detail
