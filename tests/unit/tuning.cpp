#include <ulpzero/backends/tuning.hpp>

#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include <ulpzero/backends/costs.hpp>
#include <ulpzero/tests/conformance/drawn/drawn.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

using detail::Costs;
using detail::Tuning;

/// Puts a table in force.
template <class Table>
class InForce {
 public:
  InForce(Table& place, const Table& table) : place_(place), before_(std::exchange(place, table)) {}
  ~InForce() { place_ = before_; }
  InForce(const InForce&) = delete;
  InForce& operator=(const InForce&) = delete;

 private:
  Table& place_;
  Table before_;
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
                    .patch_columns = 16,
                    .patch_lines = 3,
                    .whole_patches = false,
                    .peel_grain = 0,
                    .stream_bytes = 0,
                    .segment_chunk = 2,
                    .sort_teams = 1,
                    .sort_alone_tiles = 0};
  int more_launches = 0;
  for (const Case& c : table()) {
    if (c.tier() != Tier::quick) continue;
    const std::size_t usual = c.plan(Executor::device()).launches.size();
    const InForce cpu(detail::tuning_table(false), fine);
    const InForce gpu(detail::tuning_table(true), fine);
    const InForce<Costs> usual_cuts(detail::cost_table(), {.margin = HUGE_VAL});
    if (c.plan(Executor::device()).launches.size() > usual) ++more_launches;
    const Outcome outcome = check(c, {.profile = "native", .reference = std::nullopt});
    CHECK_MESSAGE(outcome.status == Status::passed, c.name, ": ", outcome.reason);
  }
  CHECK(more_launches > 50);
}

TEST_CASE("any cut that the costs may choose gives the same bits" *
          doctest::skip(ULPZERO_BACKEND_CPU != 0)) {
  std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed)
  const auto wild = [&] { return std::exp2(static_cast<int>(engine() % 17) - 8); };
  const auto tasks_of = [](const Case& c) {
    std::vector<std::int64_t> tasks;
    for (const Launch& launch : c.plan(Executor::device()).launches) tasks.push_back(launch.tasks);
    return tasks;
  };
  int changed = 0;
  for (std::int64_t number = 0; changed < 300; ++number) {
    REQUIRE(number < 40'000);
    const Drawn drawn = draw_random(4, number);
    const auto usual = tasks_of(drawn.c);
    // A launch may even save time, so that rows are cut into chunks.
    const InForce<Costs> costs(detail::cost_table(), {.margin = 0.5,
                                                      .launch = 1000 * (wild() - 1),
                                                      .host_launch = -HUGE_VAL,
                                                      .issue = wild(),
                                                      .alone = wild(),
                                                      .load_wait = 1000 * wild(),
                                                      .team_wait = 1000 * wild(),
                                                      .line_load = wild(),
                                                      .line_store = wild()});
    if (tasks_of(drawn.c) == usual) continue;
    ++changed;
    const Outcome outcome = check(drawn.c, {.profile = "native", .digests = nullptr});
    CHECK_MESSAGE(outcome.status == Status::passed, drawn.name, ": ", outcome.reason);
  }
}

}  // namespace
}  // namespace ulpzero::conformance
