// Calls in a GPU's graphs. A capture fails if a call allocates or waits.
#include <map>
#include <set>

#include <ulpzero/backends/memory.hpp>
#include <ulpzero/tests/conformance/drawn/drawn.hpp>
#include <ulpzero/tests/unit/instances.hpp>
#include <ulpzero/tests/unit/support.hpp>

namespace ulpzero::conformance {
namespace {

bool has_graphs() { return build_info().backend == "cuda" || build_info().backend == "hip"; }

/// Whether it checks indices, labels, edges or weights that no plan has checked, or returns a
/// count.
bool waits(const Case& c) {
  static const std::set<std::string> operators = {"take",
                                                  "take_gradient",
                                                  "take_along_axis",
                                                  "scatter",
                                                  "scatter_reduce",
                                                  "index_add",
                                                  "segment_sum",
                                                  "segment_mean",
                                                  "segment_min",
                                                  "segment_max",
                                                  "segment_cumulative_sum",
                                                  "spmv",
                                                  "spmm",
                                                  "unique",
                                                  "compress",
                                                  "nonzero",
                                                  "bincount",
                                                  "histogram",
                                                  "random_categorical",
                                                  "nll_loss",
                                                  "nll_loss_gradient",
                                                  "cross_entropy",
                                                  "cross_entropy_gradient",
                                                  "cross_entropy_with_gradient",
                                                  "max_pool2d_gradient"};
  const bool even_bins = c.op == "histogram" && c.options.contains("low");
  return !c.prepare && !even_bins && operators.contains(c.op);
}

/// A few random cases of each operator, and rows long enough for several phases and scratch.
std::vector<Case> cases_that_do_not_wait() {
  std::vector<Case> cases = each_operator({2, 300007}, 1, 100000);
  for (const Case& c : each_layer({2, 300007})) cases.push_back(c);
  for (const Case& c : each_irregular({2, 30011}, 7)) cases.push_back(c);
  std::erase_if(cases, waits);
  std::map<std::string, int> taken;
  for (std::int64_t number = 0; number < 20'000; ++number) {
    const Case c = draw_random(4, number).c;
    if (!waits(c) && c.elements() > 0 && ++taken[c.op] <= 6) cases.push_back(c);
  }
  for (const Case& c : table()) {
    if (!waits(c) && !c.op.ends_with("_network") && taken[c.op]++ == 0) FAIL_CHECK("no ", c.op);
  }
  return cases;
}

void check_replay(Executor exec, const Case& c) {
  const std::string expected = digest_of_run(exec, c);
  const Instance instance(exec, c);
  const std::string untouched = instance.digest();
  const std::function<void()> replay = capture(exec, [&] { instance.run(); });
  CHECK(instance.digest() == untouched);
  replay();
  CHECK(instance.digest() == expected);
  // Again over the scratch that the first replay left, unless the call reads its outputs.
  const auto is_read = [](const Operand& out) { return out.values.kind != Values::Kind::poison; };
  if (c.overwritten || std::ranges::any_of(c.outputs, is_read)) return;
  for (const Buffer& out : instance.outputs()) static_cast<void>(out.erase_and_find_stray_write());
  replay();
  CHECK(instance.digest() == expected);
}

TEST_SUITE("graphs" * doctest::skip(!has_graphs() || !is_built(f32))) {
  TEST_CASE("a warm call that checks no indices is captured, and replays to the same bits") {
    with_two_instances([](Executor exec, Executor /*other*/) {
      for (const Case& c : cases_that_do_not_wait()) {
        CAPTURE(c.name);
        CHECK_NOTHROW(check_replay(exec, c));
      }
    });
  }

  TEST_CASE("a capture fails if a call waits") {
    with_two_instances([](Executor exec, Executor /*other*/) {
      CHECK_THROWS(capture(exec, [&] { fence(exec); }));
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
