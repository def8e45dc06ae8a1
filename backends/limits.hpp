// What a launch may ask for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ulpzero/backends/executor.hpp>

namespace ulpzero {

struct Limits {
  std::int64_t teams;    ///< Teams in one launch. On the CPU, chunks dealt out to the threads.
  std::int64_t threads;  ///< Threads in one launch. A CPU's threads are its SIMD lanes.
  int team_threads;      ///< Threads in one team.
  int team_scratch;      ///< Bytes of scratch for one team.
  int lanes;  ///< The width of a warp, wavefront or SIMD register. No profile changes it.
  int units;  ///< Multiprocessors or CPU threads. No profile changes it.
};

inline constexpr std::array<std::string_view, 5> limits_profiles{"native", "k80", "h100", "mi250",
                                                                 "tiny"};

/// Lowers the limits of all later calls, in every thread, to those of a profile. A profile never
/// raises a limit, and never changes a result. "native" is the device's own limits.
ULPZERO_API void set_limits_profile(std::string_view profile);

/// The limits in force: the device's, lowered by the profile.
ULPZERO_API Limits limits(Executor exec);

}  // namespace ulpzero
