// What is particular to the scans. They also join the tests that run over every operator.
#include <ulpzero/core/views.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/scan/scan.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

std::vector<DType> built_types() {
  std::vector<DType> types;
  std::copy_if(all_dtypes.begin(), all_dtypes.end(), std::back_inserter(types), is_built);
  return types;
}

/// The reduction that a scan is named after, along axis 0.
void reduce_like(const std::string& op, Executor exec, const Tensor& x, const Tensor& out) {
  if (op == "cumulative_sum") return sum(exec, x, out, {.axis = 0, .keepdims = true});
  if (op == "cumulative_prod") return prod(exec, x, out, {.axis = 0, .keepdims = true});
  if (op == "cumulative_max") return max(exec, x, out, {.axis = 0, .keepdims = true});
  min(exec, x, out, {.axis = 0, .keepdims = true});
}

/// Draws a call, and holds its results at some places to the reductions of their prefixes.
void prefixes_are_reductions(const std::string& op) {
  const int bits = draw(1, 16);
  const int length = draw((1 << bits) / 2 + 1, 1 << bits);
  const int rows = draw(1, std::min(1 << (16 - bits), 70));
  const Values values = draw(0, 3) == 3           ? special(length)
                        : op == "cumulative_prod" ? near_one()
                                                  : varied();
  const ScanOptions options{.exclusive = draw(0, 1) == 1, .reverse = draw(0, 1) == 1};
  const Case c = scanning(
      {op, draw_from(built_types()), {length, rows}, 0, draw_layout(2), values, draw_layout(2)},
      options);
  RC_LOG() << c.name << '\n';
  const int skipped = options.exclusive ? 1 : 0;
  const std::array counts{length - skipped, draw(1, length - skipped), draw(1, length - skipped)};

  for (const Executor exec : executors()) {
    const Instance instance(exec, c);
    instance.run();
    const auto in_order = [&](const Tensor& t) { return options.reverse ? flip(t, 0) : t; };
    const Tensor x = in_order(instance.input_tensors()[0]);
    const Tensor out = in_order(instance.output_tensors()[0]);
    const Buffer total(exec, {out.dtype, {1, rows}});
    for (const int count : counts) {
      reduce_like(op, exec, slice(x, 0, {0, count}), total.tensor());
      const Tensor found = slice(out, 0, {count + skipped - 1, count + skipped});
      RC_ASSERT(!first_difference(exec, found, total.tensor()));
    }
  }
}

TEST_SUITE("scans") {
  TEST_CASE("cumulative_sum(x)[i] has the bits of sum(x[0..i])") {
    check_property([] { prefixes_are_reductions("cumulative_sum"); });
  }

  TEST_CASE("the other scans have the bits of their reductions too") {
    const std::array<std::string, 3> others{"cumulative_prod", "cumulative_max", "cumulative_min"};
    check_property([&] { prefixes_are_reductions(draw_from(others)); });
  }

  TEST_CASE("the running sum of values that are not negative never falls" * needs_float32) {
    const Case c = scanning({"cumulative_sum", f32, {300007}, 0, {}, zipf(two_to(30))});
    for (const Executor exec : executors()) {
      const Instance instance(exec, c);
      instance.run();
      const std::vector<float> sums = values_of<float>(instance.outputs()[0]);
      CHECK(std::is_sorted(sums.begin(), sums.end()));
    }
  }

  TEST_CASE("scratch is at most 1% of the input plus 1 MiB") {
    for (const DType type : built_types()) {
      for (const std::int64_t length : round_powers_of_two(7, 33)) {
        for (const std::int64_t rows : {1, 3, 17, 64, 1001, 40000, 1 << 22}) {
          if (rows * length > two_to(46)) continue;
          for (const std::string op : {"cumulative_sum", "cumulative_max"}) {
            for (const Layout& layout : {Layout{}, Layout{.left = true}}) {
              const Case c = scanning({op, type, {length, rows}, 0, layout, varied(), layout});
              const std::int64_t allowed = c.inputs[0].bytes() / 100 + two_to(20);
              for (const Executor exec : executors())
                CHECK_MESSAGE(c.plan(exec).scratch_bytes <= allowed, c.name);
            }
          }
        }
      }
    }
  }

  TEST_CASE("a long row takes one launch, after one that clears its scratch" * needs_float32) {
    const Case c = scanning({"cumulative_sum", f32, {two_to(30)}, 0});
    for (const Executor exec : executors()) CHECK(c.plan(exec).launches.size() <= 2);
  }

  TEST_CASE("integers sum to int64, so not in place" * doctest::skip(!is_built(DType::int32))) {
    for (const std::string op : {"cumulative_sum", "cumulative_prod"}) {
      const Case c = scanning({op, DType::int32, {6, 8}, 1});
      check_edit_refused(c, ErrorKind::type, {"int32", "int64"},
                         [](Tensors& in, Tensor& out) { out = in[0]; });
      check_edit_refused(c, ErrorKind::value, {"overlaps x"},
                         [](Tensors& in, Tensor& out) { in[0].data = out.data; });
    }
  }

  TEST_CASE("an output that is the input flipped is refused" * needs_float32) {
    check_edit_refused(scanning({"cumulative_max", f32, {6, 8}, 1}), ErrorKind::value,
                       {"overlaps x"}, [](Tensors& in, Tensor& out) { in[0] = flip(out, 1); });
  }

  TEST_CASE("a scalar has no axis to scan" * needs_float32) {
    check_edit_refused(scanning({"cumulative_min", f32, {1}}), ErrorKind::value,
                       {"axis -1", "rank 0"}, [](Tensors& in, Tensor& out) {
                         in[0].shape = in[0].strides = out.shape = out.strides = Dims{};
                       });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
