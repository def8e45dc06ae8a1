#include <ulpzero/backends/tuning.hpp>

#include <utility>

#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

using detail::Tuning;

/// Puts one table in force on both the GPU and the CPU.
class ScopedTuning {
 public:
  explicit ScopedTuning(const Tuning& tuning)
      : cpu_(std::exchange(detail::tuning_table(false), tuning)),
        gpu_(std::exchange(detail::tuning_table(true), tuning)) {}
  ~ScopedTuning() {
    detail::tuning_table(false) = cpu_;
    detail::tuning_table(true) = gpu_;
  }
  ScopedTuning(const ScopedTuning&) = delete;
  ScopedTuning& operator=(const ScopedTuning&) = delete;

 private:
  Tuning cpu_;
  Tuning gpu_;
};

TEST_CASE("tuning changes the launches and never a bit") {
  // Work cut as finely as it can be, so that small cases take the paths of large ones.
  const Tuning fine{.team_threads = 64,
                    .threads_per_unit = 1 << 16,
                    .waves = 64,
                    .teams_per_unit = 3,
                    .thread_grain = 0,
                    .across_threads = 64,
                    .short_row = 0,
                    .serial_tiles = 0,
                    .whole_tiles = 0,
                    .patch_bytes = 16,
                    .patch_lines = 3,
                    .peel_grain = 0,
                    .segment_chunk = 2,
                    .sort_teams = 1,
                    .sort_alone_tiles = 0};
  int more_launches = 0;
  for (const Case& c : table()) {
    if (c.tier() != Tier::quick) continue;
    const std::size_t usual = c.plan(Executor::device()).launches.size();
    const ScopedTuning scope(fine);
    if (c.plan(Executor::device()).launches.size() > usual) ++more_launches;
    const Outcome outcome = check(c, {.profile = "native", .reference = std::nullopt});
    CHECK_MESSAGE(outcome.status == Status::passed, c.name, ": ", outcome.reason);
  }
  CHECK(more_launches > 50);
}

}  // namespace
}  // namespace ulpzero::conformance
