#include <ulpzero/ops/index/index_plan.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>

#include <ulpzero/backends/scratch.hpp>
#include <ulpzero/ops/index/take.hpp>
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/kokkos_events.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

const std::vector<std::string> operators{"take", "take_gradient", "index_add"};

/// An operand whose element i is f(i).
template <class F>
Operand listed(DType type, const Dims& shape, const F& f) {
  return {type, shape, draw_layout(shape.size()), constant(0), [type, f](const Tensor& tensor) {
            for (std::int64_t i = 0; i < tensor.size(); ++i)
              Elements(tensor).store(i, encode(type, f(static_cast<std::size_t>(i))));
          }};
}

/// Cells with three corners each, and a load at each corner, by global numbers.
struct Mesh {
  Mesh(std::size_t cell_count, std::size_t node_count, std::mt19937& random)
      : cells(cell_count), nodes(node_count) {
    for (std::size_t i = 0; i < 3 * cells; ++i) {
      corners.push_back(random() % nodes);
      loads.push_back(std::ldexp(static_cast<double>(random()), -static_cast<int>(random() % 12)));
    }
  }

  /// The total on each node, in global order, assembled under a random numbering.
  std::vector<float> assemble(Executor exec, std::mt19937& random, bool keyed) const {
    const auto shuffled = [&](std::size_t count) {
      std::vector<std::size_t> numbers(count);
      std::iota(numbers.begin(), numbers.end(), 0);
      std::shuffle(numbers.begin(), numbers.end(), random);
      return numbers;
    };
    const std::vector<std::size_t> global_cell = shuffled(cells);
    const std::vector<std::size_t> local_node = shuffled(nodes);
    const auto global = [&](std::size_t i) { return 3 * global_cell[i / 3] + i % 3; };
    const Dims shape{static_cast<std::int64_t>(cells), 3};
    const auto length = static_cast<std::int64_t>(nodes);

    const Buffer indices(exec, listed(i32, shape, [&](std::size_t i) {
                           return static_cast<double>(local_node[corners[global(i)]]);
                         }));
    const Buffer keys(exec, listed(draw(0, 1) == 0 ? i32 : i64, shape, [&](std::size_t i) {
                        return static_cast<double>(global_cell[i / 3]) - 100;
                      }));
    const Buffer source(exec, listed(f32, shape, [&](std::size_t i) { return loads[global(i)]; }));
    const Buffer out(exec, {f32, {length}, {}, constant(1)});
    IndexPlanOptions options;
    if (keyed) options.keys = keys.tensor();
    index_add(exec, source.tensor(), IndexPlan(exec, indices.tensor(), length, options),
              out.tensor());

    const std::vector<float> totals = values_of<float>(out);
    std::vector<float> in_order(nodes);
    for (std::size_t node = 0; node < nodes; ++node) in_order[node] = totals[local_node[node]];
    return in_order;
  }

  std::size_t cells;
  std::size_t nodes;
  std::vector<std::size_t> corners;
  std::vector<double> loads;
};

/// Static, so it is destroyed after Kokkos has ended.
struct Survivor {
  IndexPlan plan;
  ~Survivor() {
    if (plan.bytes() == 0) return;
    std::fputs("an IndexPlan kept its memory past Kokkos::finalize\n", stderr);
    std::_Exit(1);
  }
};

TEST_SUITE("IndexPlan" * needs_float32) {
  TEST_CASE("a plan gives the bits of the call with its indices") {
    check_property([] {
      const int length = draw(1, 1 << draw(0, 12));
      const int reach = draw(1, length);
      const Operand indices{draw(0, 1) == 0 ? i32 : i64,
                            {draw(1, 1 << draw(0, 9)), draw(1, 4)},
                            draw_layout(2),
                            uniform(-reach, reach)};
      const Case once =
          indexing({draw_from(operators), f32, {draw(1, 2), length, draw(1, 9)}, 1}, indices);
      Case repeated = planned(once);
      repeated.name = once.name;  // The seed of the inputs.
      repeated.inputs[0].layout = draw_layout(repeated.inputs[0].shape.size());
      for (const Executor exec : executors()) {
        RC_ASSERT(digest_of_run(exec, repeated) == digest_of_run(exec, once));
      }
    });
  }

  TEST_CASE("with global keys, no renumbering of cells and nodes changes a bit") {
    int changed_without_keys = 0;
    check_property([&] {
      std::mt19937 random(static_cast<unsigned>(draw(0, 1 << 30)));
      const Mesh mesh(static_cast<std::size_t>(draw(1, 300)),
                      static_cast<std::size_t>(draw(1, 1 << draw(0, 13))), random);
      const std::vector<float> right = mesh.assemble(Executor::host(), random, true);
      RC_ASSERT(mesh.assemble(Executor::device(), random, true) == right);
      changed_without_keys += mesh.assemble(Executor::host(), random, false) != right ? 1 : 0;
    });
    CHECK(changed_without_keys > 50);
  }

  TEST_CASE("a plan owes nothing to the indices or the scratch that made it") {
    for (const std::string& op : operators) {
      const Case c = planned(indexing({op, f32, {300, 5}, 0}, anywhere({4000}, 300)),
                             Operand{i64, {4000}, {}, varied()});
      for (const Executor exec : executors()) {
        const std::string right = digest_of_run(exec, c);
        const Instance instance(exec, c);
        fill(exec, instance.input_tensors()[1], constant(1e9));
        fill(exec, instance.input_tensors().back(), constant(0));
        release(exec);
        instance.run();
        CHECK(instance.digest() == right);
      }
    }
  }

  TEST_CASE("a planned call neither checks, sorts nor allocates") {
    for (const std::string& op : operators) {
      for (const Executor exec : executors()) {
        const Instance instance(
            exec, planned(indexing({op, f32, {900, 8}, 0}, {i64, {50000}, {}, zipf(900)})));
        instance.run();
        const KokkosEvents events = record_kokkos_events([&] { instance.run(); });
        CHECK(events.allocations.empty());
        CHECK(!events.kernels.empty());
        for (const std::string& label : events.kernels) {
          for (const char* const phase : {"::check", "::sort", "::tally", "::segments"})
            CHECK_MESSAGE(!label.contains(phase), label);
        }
      }
    }
  }

  TEST_CASE("short segments take one launch and no scratch, in either layout") {
    for (const Layout& layout : {Layout{}, {.left = true}}) {
      const Case c = planned(indexing({"index_add", f32, {200, 4}, 0, layout, varied(), layout},
                                      {i32, {100, 8}, layout, steps(0, 1, 1, 200)}));
      for (const Executor exec : executors()) {
        const Instance instance(exec, c);
        CHECK(record_kokkos_events([&] { instance.run(); }).kernels.size() == 1);
        CHECK(plan([&] { instance.run(); }).scratch_bytes < 1024);
      }
    }
  }

  TEST_CASE("copies share one plan, which may outlive Kokkos") {
    const Executor exec = Executor::device();
    const Buffer indices(exec, anywhere({6, 2}, 9));
    static Survivor survivor;
    {
      const IndexPlan original(exec, indices.tensor(), 9);
      CHECK(record_kokkos_events([&] { survivor.plan = original; }).allocations.empty());
    }
    CHECK(survivor.plan.shape() == Dims{6, 2});
    CHECK(survivor.plan.length() == 9);
    CHECK(survivor.plan.bytes() > 0);
  }

  TEST_CASE("indices, a length or keys that make no plan") {
    for (const Executor exec : executors()) {
      const Buffer indices(exec, {i64, {40, 3}, {.left = true}, window(2, -0x1p63, 17, 5)});
      const auto refused = [&](ErrorKind kind, const Words& words, std::int64_t length,
                               const IndexPlanOptions& options = {}) {
        check_throws("IndexPlan", kind, words,
                     [&] { const IndexPlan plan(exec, indices.tensor(), length, options); });
      };
      const Words lowest{"index -9223372036854775808 at position 17", "length 9"};
      refused(ErrorKind::index, lowest, 9);
      refused(ErrorKind::index, lowest, 9, {.keys = indices.tensor()});
      refused(ErrorKind::index, {"index 2 at position 0", "length 0"}, 0);
      refused(ErrorKind::value, {"length is -1"}, -1);
      refused(ErrorKind::value, {"length is 9223372036854775807"}, INT64_MAX);
      refused(ErrorKind::value, {"keys", "(40)", "(40, 3)"}, 9,
              {.keys = ConstTensor(indices.tensor().data, i64, {40})});
      refused(ErrorKind::type, {"keys", "float32"}, 9,
              {.keys = ConstTensor(indices.tensor().data, f32, {40, 3})});
    }
  }

  TEST_CASE("a plan for another shape, length or device, or for nothing") {
    const Case c = indexing({"index_add", f32, {9, 4}, 0}, anywhere({6}, 9));
    const auto refused = [&](const Words& words, const auto& make) {
      check_refused(c, ErrorKind::value, words,
                    [&](Executor exec, const Tensors& in, const Tensor& out) {
                      index_add(exec, in[0], make(exec, in[1]), out);
                    });
    };
    refused({"plan", "length 10", "length 9"},
            [](Executor exec, const Tensor& indices) { return IndexPlan(exec, indices, 10); });
    refused({"plan", "(2, 3)", "(6, 4)"}, [](Executor exec, const Tensor& indices) {
      return IndexPlan(exec, {indices.data, i64, {2, 3}}, 9);
    });
    refused({"plan is empty"}, [](Executor, const Tensor&) { return IndexPlan(); });
    refused({"ulpzero::plan"}, [](Executor exec, const Tensor& indices) {
      IndexPlan hollow;
      plan([&] { hollow = IndexPlan(exec, indices, 9); });
      return hollow;
    });
    if (executors().size() == 1) return;
    refused({"GPU 0", "the CPU"}, [&](Executor exec, const Tensor&) {
      const Executor other = exec.asks_for_host() ? Executor::device() : Executor::host();
      return IndexPlan(other, Buffer(other, c.inputs[1]).tensor(), 9);
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
