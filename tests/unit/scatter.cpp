// take_along_axis, index_add and the scatters: what they refuse, and what holds for any call.
#include <ulpzero/ops/index/scatter.hpp>

#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/conformance/scatter/scatter.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/refusals.hpp>

namespace ulpzero::conformance {
namespace {

const std::vector<std::string> along_operators{"take_along_axis", "scatter", "scatter_reduce"};

Case along(const Call& call, const Operand& indices, const ScatterReduceOptions& options = {}) {
  if (call.op == "index_add") return indexing(call, indices);
  return call.op == "take_along_axis" ? taking_along(call, indices)
                                      : scattering(call, indices, options);
}

/// Runs `c` with other indices.
void check_indices_refused(const Case& c, const Operand& wrong, const Words& words) {
  check_refused(c, ErrorKind::index, words, [&](Executor exec, Tensors in, const Tensor& out) {
    const Buffer indices(exec, wrong);
    in[1] = indices.tensor();
    c.run(exec, in, {out});
  });
}

/// Any operator of the three, in any layouts, on up to about 10,000 elements.
Case draw_case() {
  std::vector<DType> types;
  std::copy_if(all_dtypes.begin(), all_dtypes.end(), std::back_inserter(types), is_built);
  Call call{draw_from(along_operators), draw_from(types)};
  const int rank = draw(1, 3);
  const int axis = draw(0, rank - 1);
  Operand indices{draw(0, 1) == 0 ? i32 : i64, {}, draw_layout(rank)};
  for (int a = 0; a < rank; ++a) {
    call.shape.push_back(draw(1, a == axis ? 1 << draw(0, 10) : 20 / rank));
    indices.shape.push_back(a == axis ? draw(1, 1 << draw(0, 8)) : call.shape[a]);
    if (draw(0, 3) == 3) indices.layout.broadcast.push_back(a);
  }
  const int reach = draw(1, static_cast<int>(call.shape[axis]));
  indices.values = uniform(-reach, reach);
  call.axis = axis;
  call.layout = draw_layout(rank);
  call.out = draw_layout(rank);

  using enum ScatterReduction;
  std::vector reductions{min, max};
  if (call.dtype != DType::boolean) reductions.push_back(sum);
  if (is_floating(call.dtype)) reductions.push_back(mean);
  return along(call, indices, {.reduce = draw_from(reductions), .include_self = draw(0, 1) == 0});
}

TEST_SUITE("scatter" * needs_float32) {
  TEST_CASE("any call gives what the reference does, under any limits") {
    check_property([] {
      const Case c = draw_case();
      RC_LOG() << c.name << '\n';
      const Outcome outcome =
          check(c, {.profile = std::string(draw_from(limits_profiles)), .digests = nullptr});
      RC_ASSERT(outcome.reason.empty());
    });
  }

  TEST_CASE("an index outside its axis, up to the extremes of its type") {
    const std::vector<std::pair<DType, std::int64_t>> bad{
        {i64, 10},        {i64, -11}, {i64, two_to(32)}, {i64, INT64_MIN},
        {i64, INT64_MAX}, {i32, 10},  {i32, INT32_MIN},  {i32, INT32_MAX}};
    for (const std::string op : {"take_along_axis", "scatter", "scatter_reduce", "index_add"}) {
      for (const auto& [type, index] : bad) {
        for (const std::int64_t count : {3, 40001}) {
          const Case c = along({op, f32, {10}, 0}, anywhere({count}, 10, type));
          Operand wrong = c.inputs[1];
          wrong.edit = [count, bits = static_cast<Bits>(index)](const Tensor& tensor) {
            for (const std::int64_t at : {count / 2, count - 1}) Elements(tensor).store(at, bits);
          };
          check_indices_refused(c, wrong,
                                {"index " + std::to_string(index) + " ",
                                 "position " + std::to_string(count / 2) + " ", "length 10"});
        }
      }
    }
  }

  TEST_CASE("a bad index among many that a maximum takes") {
    const Case c = scattering({"scatter_reduce", f32, {50}, 0}, anywhere({9001}, 50),
                              {.reduce = ScatterReduction::max});
    check_indices_refused(c, {i64, {9001}, {}, window(0, 50, 17, 5)},
                          {"index 50 ", "position 17 "});
  }

  TEST_CASE("the bad position is the first in C order, however the indices lie") {
    for (const std::string& op : along_operators) {
      const Case c = along({op, f32, {9, 6}, 0}, anywhere({50, 6}, 9));
      check_indices_refused(c, {i64, {50, 6}, {.left = true}, window(0, 9, 17, 5)},
                            {"position 17 ", "axis 0 of length 9"});
      check_indices_refused(c, {i64, {50, 6}, {.broadcast = {1}}, window(0, 9, 17, 5)},
                            {"position 102 "});
    }
  }

  TEST_CASE("an index into an empty axis, or for an empty output, is still checked") {
    std::vector<Case> cases{
        along({"take_along_axis", f32, {0, 9}, 1}, {i64, {1, 3}, {}, constant(9)}),
        along({"index_add", f32, {9, 0}, 0}, {i64, {3}, {}, constant(9)})};
    for (const std::string& op : along_operators) {
      cases.push_back(along({op, f32, {0, 2}, 0}, {i64, {3, 2}, {}, constant(9)}));
    }
    for (const Case& c : cases) {
      for (const Executor exec : executors()) {
        check_throws(c.op, ErrorKind::index, {"index 9 at position 0"},
                     [&] { digest_of_run(exec, c); });
      }
    }
  }

  TEST_CASE("shapes, types and overlaps that do not fit") {
    for (const std::string& op : along_operators) {
      const Case c = along({op, f32, {4, 5}, 1}, anywhere({4, 5}, 5));
      check_edit_refused(c, ErrorKind::value, {"(20)", "one rank"},
                         [](Tensors& in, Tensor&) { in[1] = {in[1].data, i64, {20}}; });
      check_edit_refused(c, ErrorKind::value, {"(5, 4)", "(4, 5)"},
                         [](Tensors& in, Tensor&) { in[1] = {in[1].data, i64, {5, 4}}; });
      check_edit_refused(c, ErrorKind::type, {"indices", "float64"},
                         [](Tensors& in, Tensor&) { in[1].dtype = DType::float64; });
      check_edit_refused(c, ErrorKind::type, {"out", "int32"},
                         [](Tensors&, Tensor& out) { out.dtype = i32; });
      check_edit_refused(c, ErrorKind::value, {"overlaps"},
                         [](Tensors& in, Tensor& out) { in[0] = out; });
      check_edit_refused(c, ErrorKind::value, {"overlaps indices"},
                         [](Tensors& in, Tensor& out) { in[1] = {out.data, i32, out.shape}; });
      check_edit_refused(c, ErrorKind::value, {"overlap itself"},
                         [](Tensors&, Tensor& out) { out.strides[0] = 0; });
      check_options_refused(c, {"axis 2"}, along({op, f32, {4, 5, 1}, 2}, anywhere({4, 5, 1}, 1)));
    }
    check_edit_refused(along({"scatter", f32, {4, 5}, 1}, anywhere({4, 3}, 5)), ErrorKind::value,
                       {"axis 1 of source", "(4, 2)"},
                       [](Tensors& in, Tensor&) { in[0].shape[1] = 2; });
    check_edit_refused(along({"index_add", f32, {4, 5}, 1}, anywhere({3}, 5)), ErrorKind::value,
                       {"source", "(4, 2)", "(4, 3)"},
                       [](Tensors& in, Tensor&) { in[0].shape[1] = 2; });
  }

  TEST_CASE("a reduction that is unknown, or that the type does not have") {
    const Case c = along({"scatter_reduce", f32, {5}}, anywhere({3}, 5));
    check_refused(c, ErrorKind::value, {"reduce is 9"},
                  [](Executor exec, const Tensors& in, const Tensor& out) {
                    scatter_reduce(exec, in[0], in[1], out, {.reduce = ScatterReduction{9}});
                  });
    check_refused(c, ErrorKind::type, {"source", "int32"},
                  [](Executor exec, Tensors in, Tensor out) {
                    in[0].dtype = out.dtype = i32;
                    scatter_reduce(exec, in[0], in[1], out, {.reduce = ScatterReduction::mean});
                  });
  }

  TEST_CASE("work and scratch follow the indices, not the output") {
    for (const std::string op : {"scatter", "scatter_reduce", "index_add"}) {
      const Case c = along({op, f32, {two_to(40)}, 0}, anywhere({5000}, 9));
      for (const Executor exec : executors()) {
        const Plan plan = c.plan(exec);
        CHECK(plan.scratch_bytes <= 5000 * 64 + two_to(16));
        for (const Launch& launch : plan.launches) CHECK(launch.tasks <= 5000);
      }
    }
  }

  TEST_CASE("indices that repeat across columns are grouped once, as index_add's are") {
    const Case rows = along({"index_add", f32, {900, 512}, 0}, anywhere({70000}, 900));
    const Case repeated = along({"scatter_reduce", f32, {900, 512}, 0},
                                anywhere({70000, 512}, 900, i64, {.broadcast = {1}}));
    for (const Executor exec : executors()) {
      CHECK(repeated.plan(exec).scratch_bytes == rows.plan(exec).scratch_bytes);
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
