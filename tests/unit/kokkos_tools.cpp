// What a profiler attached through Kokkos Tools sees.
#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/tests/unit/kokkos_events.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

/// Long rows, so that most operators need several phases and scratch.
std::vector<Case> long_rows() {
  std::vector<Case> cases = each_operator({2, 300007}, 1, 100000);
  for (const Case& c : each_mapping({2, 1003})) cases.push_back(c);
  for (const Case& c : each_layer({2, 300007})) cases.push_back(c);
  for (const Case& c : each_irregular({2, 30011}, 7)) cases.push_back(c);
  return cases;
}

TEST_SUITE("Kokkos Tools" * needs_float32) {
  TEST_CASE("kernels are those of the plan, labelled ulpzero::op::phase") {
    for (const Case& c : long_rows()) {
      CAPTURE(c.name);
      for (const Executor exec : executors()) {
        const Instance instance(exec, c);
        std::string seen;
        for (const std::string& label : record_kokkos_events([&] { instance.run(); }).kernels) {
          const std::string prefix = "ulpzero::" + c.op + "::";
          CHECK_MESSAGE((label.starts_with(prefix) && label != prefix), label);
          seen += label + " ";
        }
        std::string planned;
        for (const Launch& launch : c.plan(exec).launches) planned += launch.label + " ";
        CHECK(!seen.empty());
        CHECK(seen == planned);
      }
    }
  }

  TEST_CASE("a call fences its own instance at most") {
    if (!fences_are_reported()) return;
    for (const Case& c : long_rows()) {
      for (const Executor exec : executors()) {
        const Instance instance(exec, c);
        instance.run();
        // Kokkos itself fences round each kernel while a tool listens.
        for (const std::string& label : record_kokkos_events([&] { instance.run(); }).fences)
          CHECK_MESSAGE((label.starts_with("Kokkos::Tools::") || label == "ulpzero::fence"), c.name,
                        ": ", label);
      }
    }
  }

  TEST_CASE("the first calls allocate under our name, and a steady loop not at all") {
    const std::vector<Case> cases = long_rows();
    for (const Executor exec : executors()) {
      std::vector<Instance> instances;
      instances.reserve(cases.size());
      for (const Case& c : cases) instances.emplace_back(exec, c);
      const auto step = [&] {
        for (const Instance& instance : instances) instance.run();
      };
      release(exec);
      const KokkosEvents first = record_kokkos_events(step);
      CHECK(!first.allocations.empty());
      for (const std::string& label : first.allocations)
        CHECK_MESSAGE(label.starts_with("ulpzero::"), label);
      CHECK(record_kokkos_events(step).allocations.empty());
      release(exec);
      CHECK(scratch_bytes(exec) == 0);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
