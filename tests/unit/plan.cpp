// Launches stay within the limits, and scratch within its bounds, at sizes that no test could run.
#include <set>

#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

/// The table's large and huge cases, and every operator along every axis of yet larger shapes.
std::vector<Case> big_cases() {
  std::vector<Case> cases;
  std::copy_if(table().begin(), table().end(), std::back_inserter(cases),
               [](const Case& c) { return c.tier() != Tier::quick; });
  for (const Dims& shape : {Dims{two_to(40) + 1},
                            {two_to(34), 2},
                            {3, two_to(34)},
                            {two_to(30), 33},
                            {two_to(20) + 1, two_to(20) - 1},
                            {70001, 70001, 130}}) {
    for (int axis = 0; axis < shape.size(); ++axis) {
      for (const Case& c : each_operator(shape, axis, shape[axis] + 1)) cases.push_back(c);
    }
    if (shape.size() == 1) continue;
    for (const Case& c : each_layer(shape)) cases.push_back(c);
    for (const Case& c : each_irregular(shape, 70001)) cases.push_back(c);
  }
  return cases;
}

void check_within(const Launch& launch, const Limits& most) {
  CAPTURE(launch.label);
  CHECK(launch.teams >= 1);
  CHECK(launch.teams <= most.teams);
  CHECK(launch.teams * launch.team_threads <= most.threads);
  CHECK(launch.team_threads <= launch.max_team_threads);
  CHECK(launch.max_team_threads <= most.team_threads);
  CHECK(launch.team_scratch <= most.team_scratch);
}

TEST_SUITE("plan" * needs_float32) {
  TEST_CASE("every launch is within the limits of every profile") {
    const std::vector<Case> cases = big_cases();
    for (const std::string_view profile : limits_profiles) {
      CAPTURE(profile);
      const ScopedLimits scope(profile);
      for (const Executor exec : executors()) {
        for (const Case& c : cases) {
          CAPTURE(c.name);
          const Plan plan = c.plan(exec);
          CHECK(!plan.launches.empty());
          for (const Launch& launch : plan.launches) check_within(launch, limits(exec));
        }
      }
    }
  }

  TEST_CASE("a profile only lowers limits") {
    const Limits native = limits(Executor::device());
    for (const std::string_view profile : limits_profiles) {
      CAPTURE(profile);
      const ScopedLimits scope(profile);
      const Limits lowered = limits(Executor::device());
      CHECK(lowered.teams <=
            (profile == "k80" ? std::min<std::int64_t>(native.teams, 65535) : native.teams));
      CHECK(lowered.threads <= native.threads);
      CHECK(lowered.team_threads <= native.team_threads);
      CHECK(lowered.team_scratch <= native.team_scratch);
      CHECK(lowered.lanes == native.lanes);
    }
  }

  TEST_CASE("reductions and softmax take at most 1% of the input plus 1 MiB of scratch") {
    std::vector<Case> cases = big_cases();
    cases.insert(cases.end(), table().begin(), table().end());
    // Many rows just too long for one chunk leave the most totals for their size.
    for (const DType type : floating_dtypes) {
      if (!is_built(type)) continue;
      for (const std::int64_t length : round_powers_of_two(5, 15)) {
        for (const std::string op : {"sum", "var", "argmax", "logsumexp"}) {
          cases.push_back(plain_case({op, type, {length, two_to(24)}, 0}, 0));
          cases.push_back(
              plain_case({op, type, {4, length, two_to(22)}, {0, 1}, {.left = true}}, 0));
        }
      }
    }
    std::set<std::string> irregular{"take_gradient"};
    for (const Case& c : each_irregular({2, 2}, 1)) irregular.insert(c.op);
    for (const Case& c : cases) {
      if (irregular.contains(c.op) || c.options.contains("multiply_adds")) continue;
      CAPTURE(c.name);
      const Operand& first = c.inputs.empty() ? c.outputs[0] : c.inputs[0];
      const std::int64_t input = first.descriptor().size() * size_of(first.dtype);
      for (const Executor exec : executors())
        CHECK(c.plan(exec).scratch_bytes <= input / 100 + two_to(20));
    }
  }

  TEST_CASE("the scratch of take_gradient follows the indices, not the table") {
    for (const std::int64_t count : {two_to(0), two_to(12), two_to(20), two_to(33)}) {
      for (const Dims& shape :
           {Dims{2, 1}, {65536, 1}, {50257, 768}, {two_to(34), 1}, {2, two_to(22)}}) {
        const Case c = plain_case({"take_gradient", f32, shape, 0}, count);
        CAPTURE(c.name);
        for (const Executor exec : executors()) {
          // A few copies of a 64-bit key and position, and the partial sums of long segments.
          const std::int64_t for_each_index = 64 + shape[1] * size_of(f32) / 8;
          CHECK(c.plan(exec).scratch_bytes <= count * for_each_index + two_to(20));
        }
      }
    }
  }

  TEST_CASE("a call leases what its plan says") {
    for (const Case& c : each_operator({3, 300007}, 1, 50000)) {
      CAPTURE(c.name);
      for (const Executor exec : executors()) {
        release(exec);
        const std::int64_t planned = c.plan(exec).scratch_bytes;
        CHECK(scratch_bytes(exec) == 0);
        digest_of_run(exec, c);
        CHECK(scratch_bytes(exec) == planned);
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
