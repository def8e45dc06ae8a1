#include <algorithm>
#include <set>
#include <tuple>

#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

TEST_CASE("the quick tier passes under every limits profile") {
  std::set<std::tuple<std::int64_t, std::int64_t, int, int>> tried;
  for (const std::string_view profile : limits_profiles) {
    CAPTURE(profile);
    const Limits most = [&] {
      const ScopedLimits scope(profile);
      return limits(Executor::device());
    }();
    if (!tried.emplace(most.teams, most.threads, most.team_threads, most.team_scratch).second)
      continue;
    // The stored digests stand in for the reference, which `ulpzero conform` runs.
    const Settings settings{.profile = std::string(profile), .reference = std::nullopt};
    for (const Case& c : table()) {
      if (c.tier() != Tier::quick) continue;
      const Outcome outcome = check(c, settings);
      CHECK_MESSAGE(outcome.status == Status::passed, c.name, ": ", outcome.reason);
    }
  }
  CHECK(tried.size() > 1);
}

TEST_CASE("names are unique, start with the operator and need no quoting") {
  std::set<std::string> names;
  for (const Case& c : table()) {
    CAPTURE(c.name);
    CHECK(names.insert(c.name).second);
    CHECK(c.name.starts_with(c.op + "/"));
    CHECK(c.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_/+-.") ==
          std::string::npos);
  }
}

TEST_CASE("the quick tier has every operator on every type that it takes") {
  std::set<std::pair<std::string, DType>> covered;
  for (const Case& c : table()) {
    if (c.tier() == Tier::quick) covered.emplace(c.op, c.dtype);
  }
  for (const Family& family : families()) {
    for (const std::string& op : family.operators) {
      for (const DType type : all_dtypes) {
        if (covered.contains({op, type})) continue;
        CAPTURE(op);
        CAPTURE(type);
        if (op == "random_permutation") {  // Its plain case takes an integer type instead.
          CHECK((!is_built(type) || (type != DType::int32 && type != DType::int64)));
          continue;
        }
        CHECK_THROWS((void)family.plain({op, type, {4, 4}}, 4).plan(Executor::host()));
      }
    }
  }
}

TEST_CASE("each large case fits in 8 GiB") {
  for (const Case& c : table()) {
    if (c.tier() != Tier::large) continue;
    CAPTURE(c.name);
    CHECK(memory_needed(Executor::device(), c) <= two_to(33));
  }
}

TEST_CASE("each huge case has something to be checked against") {
  for (const Case& c : table()) {
    CHECK_MESSAGE((c.tier() != Tier::huge || c.closed_form || c.spot || c.sweep), c.name);
  }
}

TEST_CASE("a case that does not fit in memory is skipped, with the reason" * needs_float32) {
  const Outcome outcome = check(reduction({"sum", f32, {two_to(46)}}).gives(constant(0)));
  CHECK(outcome.status == Status::skipped);
  CHECK_MENTIONS(outcome.reason, "MiB free");
}

TEST_CASE("digests survive being written and read") {
  const Digests digests{{"a/b", "0123456789abcdef"}, {"c", "ffffffffffffffff"}};
  CHECK(parse_digests(format_digests(digests)) == digests);
  CHECK_THROWS_AS(parse_digests("a/b\t0123\n"), std::invalid_argument);
}

}  // namespace
}  // namespace ulpzero::conformance
