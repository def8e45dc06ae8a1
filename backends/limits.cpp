#include <ulpzero/backends/limits.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>

#include <ulpzero/backends/call.hpp>

namespace ulpzero {
namespace {

struct Profile {
  std::int64_t teams;
  std::int64_t threads;
  int team_threads;
  int team_scratch;
};

constexpr int int_max = std::numeric_limits<int>::max();
constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

// In the order of `limits_profiles`.
constexpr std::array<Profile, limits_profiles.size()> profiles{{
    {no_limit, no_limit, int_max, int_max},
    {65535, no_limit, 1024, 48 << 10},
    {int_max, no_limit, 1024, 227 << 10},
    {int_max, (std::int64_t{1} << 32) - 1, 1024, 64 << 10},
    {5, 640, 128, 24 << 10},
}};

std::atomic<std::size_t> profile_in_force{0};

}  // namespace

void set_limits_profile(std::string_view profile) {
  const auto* const found = std::find(limits_profiles.begin(), limits_profiles.end(), profile);
  if (found == limits_profiles.end()) {
    std::string known;
    for (const std::string_view name : limits_profiles) known.append(" ").append(name);
    detail::fail(ErrorKind::value, "set_limits_profile", "no profile is named '", profile,
                 "'; there are:", known);
  }
  profile_in_force = static_cast<std::size_t>(found - limits_profiles.begin());
}

Limits limits(Executor exec) { return detail::Call("limits", exec).limits(); }

Limits detail::apply_profile(Limits limits) {
  const Profile& profile = profiles[profile_in_force.load(std::memory_order_relaxed)];
  limits.teams = lesser(limits.teams, profile.teams);
  limits.threads = lesser(limits.threads, profile.threads);
  limits.team_threads = lesser(limits.team_threads, profile.team_threads);
  limits.team_scratch = lesser(limits.team_scratch, profile.team_scratch);
  return limits;
}

}  // namespace ulpzero
