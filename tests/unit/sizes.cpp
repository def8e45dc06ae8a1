// That the table of cases reaches the sizes at which 16- and 32-bit numbers fail.
#include <set>

#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

const doctest::skip needs_all_types(!std::ranges::all_of(all_dtypes, [](DType type) {
  return is_built(type);
}));

/// The phases of a case's launches, which tell the forms of a schedule apart.
std::set<std::string> phases_of(const Case& c) {
  std::set<std::string> phases;
  for (const Launch& launch : c.plan(Executor::host()).launches)
    phases.insert(launch.label.substr(launch.label.rfind(':') + 1));
  return phases;
}

/// The cases that pass a mark and not the next. Each must fit a card of 80 GB with room to spare.
std::vector<const Case*> cases_past(std::int64_t mark) {
  std::vector<const Case*> cases;
  for (const Case& c : table()) {
    if (c.elements() <= mark || (mark != huge_marks.back() && c.elements() >= 2 * mark)) continue;
    CHECK_MESSAGE(memory_needed(Executor::device(), c) <= two_to(36), c.name);
    cases.push_back(&c);
  }
  return cases;
}

TEST_SUITE("sizes" * needs_all_types) {
  TEST_CASE("each family has a case past 2^31 elements and one past 2^32") {
    for (const std::int64_t mark : huge_marks) {
      const std::vector<const Case*> cases = cases_past(mark);
      for (const Family& family : families()) {
        const auto belongs = [&](const Case* c) {
          return std::ranges::count(family.operators, c->op) > 0;
        };
        CHECK_MESSAGE((family.operators.empty() || std::ranges::any_of(cases, belongs)),
                      family.operators[0], " past ", mark);
      }
    }
  }

  TEST_CASE("each phase of a schedule has a case past 2^31 elements and one past 2^32") {
    std::set<std::string> all;
    for (const Case& c : table()) {
      if (c.tier() == Tier::large) all.merge(phases_of(c));
    }
    CHECK(all.size() > 40);
    // With 2^32 elements the first takes over 80 GB. The second goes over counters, not elements.
    for (const char* exempt : {"inverse", "tally_total"}) all.erase(exempt);
    for (const std::int64_t mark : huge_marks) {
      std::set<std::string> reached;
      for (const Case* c : cases_past(mark)) reached.merge(phases_of(*c));
      for (const std::string& phase : all)
        CHECK_MESSAGE(reached.contains(phase), phase, " past ", mark);
    }
  }

  TEST_CASE("each operator has cases in which its first, second and last axes pass 65,535") {
    std::set<std::pair<std::string, int>> reached;
    for (const Case& c : table()) {
      for (const auto* operands : {&c.inputs, &c.outputs}) {
        for (const Operand& operand : *operands) {
          const int rank = operand.shape.size();
          for (int axis = 0; axis < rank; ++axis) {
            if (operand.shape[axis] <= 65535) continue;
            reached.emplace(c.op, axis);
            reached.emplace(c.op, axis - rank);
          }
        }
      }
    }
    for (const Family& family : families()) {
      for (const std::string& op : family.operators) {
        for (const int axis : {0, 1, -1}) {
          const bool of_vectors = op == "spmv" && axis == 1;
          CHECK_MESSAGE((of_vectors || reached.contains({op, axis})), op, " along ", axis);
        }
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
