// searchsorted, compress, nonzero and unique: NumPy's answers, wrong calls, and random ones.
#include <cmath>

#include <ulpzero/ops/index/compress.hpp>
#include <ulpzero/ops/order/unique.hpp>
#include <ulpzero/tests/unit/compaction_checks.hpp>

namespace ulpzero::conformance {
namespace {

constexpr ErrorKind value = ErrorKind::value;
constexpr ErrorKind type = ErrorKind::type;

Case search_of(const Dims& sorted, const Dims& values, SearchSide side = SearchSide::left) {
  return searching({"searchsorted", f32, sorted}, {f32, values, {}, varied()}, side);
}

TEST_SUITE("compaction" * needs_float32) {
  TEST_CASE("searchsorted gives NumPy's answers") {
    const auto search = [](SearchSide side) {
      return holding(holding(search_of({6}, {5}, side), 0, {-1, -0.0, 0, 2, HUGE_VAL, NAN}), 1,
                     {0, -0.0, -HUGE_VAL, HUGE_VAL, NAN});
    };
    check_gives(search(SearchSide::left), {{1, 1, 0, 4, 5}});
    check_gives(search(SearchSide::right), {{3, 3, 0, 5, 6}});
  }

  TEST_CASE("searchsorted in rows round 2^31 and past 2^32") {
    for (const std::int64_t n : {two_to(31) - 2, two_to(31) - 1, two_to(31), two_to(40) + 1}) {
      const Call ones{"searchsorted", f32, {n}, {}, {.broadcast = {0}}, constant(1)};
      const Operand values{f32, {3}, {}, steps(0, 1, 1, 3)};
      check_gives(searching(ones, values, SearchSide::left, DType::int64, false),
                  {{0, 0, double(n)}});
    }
  }

  TEST_CASE("compress, nonzero and unique give NumPy's answers") {
    const Call matrix{"compress", f32, {3, 2}, 0, {}, steps(1, 1, 1, 6)};
    check_gives(holding(compressing(matrix, {one_in(2)}), 0, {0, 1, 1}), {{3, 4, 5, 6}, {2}});
    check_gives(holding(finding_nonzero({"nonzero", f32, {2, 2}}), 0, {-0.0, NAN, 1e-45, 0}),
                {{0, 1, 1, 0}, {2}});
    const auto distinct_of = [](bool equal_nan) {
      return holding(finding_unique({"unique", f32, {7}}, {true, true, true, equal_nan}), 0,
                     {3, NAN, -0.0, 3, 0, NAN, -1});
    };
    check_gives(distinct_of(true),
                {{-1, 0, 3}, {1, 2, 2, 2}, {2, 3, 1, 2, 1, 3, 0}, {6, 2, 0, 1}, {4}});
    check_gives(distinct_of(false),
                {{-1, 0, 3}, {1, 2, 2, 1, 1}, {2, 3, 1, 2, 1, 4, 0}, {6, 2, 0, 1, 5}, {5}});
  }

  TEST_CASE("too little room is an error that says how much is needed") {
    for (const std::int64_t count : {1, 70001}) {
      const Values mask = window(0, 1, 5, count);
      const Dims shape{count + 9};
      const auto each = [&](std::int64_t room) {
        return std::vector{compressing({"compress", f32, shape}, {mask}, room),
                           compressing({"compress", f32, {shape[0], 2}, 0}, {mask}, room),
                           finding_nonzero({"nonzero", DType::boolean, shape, {}, {}, mask}, room),
                           finding_unique({"unique", f32, shape, {}, {}, steps(0, 1, 1, count)},
                                          all_wanted, room)};
      };
      const std::vector<Case> tight = each(count - 1);
      const std::vector<Case> enough = each(count);
      for (std::size_t i = 0; i < tight.size(); ++i) {
        check_data_refused(
            tight[i], value,
            {"room for " + std::to_string(count - 1), "needs " + std::to_string(count)}, enough[i]);
      }
    }
  }

  TEST_CASE("wrong arguments of searchsorted") {
    const Case c = search_of({4, 6}, {4, 5});
    check_edit_refused(c, value, {"(3, 6)", "(4, 5)"},
                       [](Tensors& in, Tensor&) { in[0].shape[0] = 3; });
    check_edit_refused(c, value, {"sorted has shape ()"},
                       [](Tensors& in, Tensor&) { in[0].shape = in[0].strides = {}; });
    check_edit_refused(c, type, {"values is float16"},
                       [](Tensors& in, Tensor&) { in[1].dtype = DType::float16; });
    check_edit_refused(c, type, {"out is float32"}, [](Tensors&, Tensor& out) { out.dtype = f32; });
    check_edit_refused(c, value, {"(4, 4)"}, [](Tensors&, Tensor& out) { out.shape[1] = 4; });
    check_edit_refused(c, value, {"overlaps values"},
                       [](Tensors& in, Tensor& out) { in[1].data = out.data; });
    check_edit_refused(c, type, {"int32", "2147483648"}, [](Tensors& in, Tensor& out) {
      in[0] = Tensor(in[0].data, f32, {two_to(31)}, {0});
      out.dtype = DType::int32;
    });
    check_options_refused(c, {"side", "7"}, search_of({4, 6}, {4, 5}, SearchSide{7}));
  }

  TEST_CASE("wrong arguments of compress and nonzero") {
    const Case flat = compressing({"compress", f32, {4, 6}}, {one_in(2)});
    const Case along = compressing({"compress", f32, {4, 6}, 1}, {one_in(2)});
    const Case indices = finding_nonzero({"nonzero", f32, {4, 6}});
    for (const Case& c : {flat, along}) {
      check_edit_refused(c, type, {"mask is uint8"},
                         [](Tensors& in, Tensor&) { in[0].dtype = DType::uint8; });
    }
    for (const Case& c : {flat, along, indices}) {
      check_edit_refused(c, type, {"out is int32"},
                         [](Tensors&, Tensor& out) { out.dtype = DType::int32; });
      check_edit_refused(c, value, {"out has shape ()"},
                         [](Tensors&, Tensor& out) { out.shape = out.strides = {}; });
      check_edit_refused(c, value, {"overlaps x"},
                         [](Tensors& in, Tensor& out) { in.back().data = out.data; });
    }
    check_edit_refused(flat, value, {"mask has shape (4, 5)"},
                       [](Tensors& in, Tensor&) { in[0].shape[1] = 5; });
    check_edit_refused(along, value, {"mask has length 6", "length 5"},
                       [](Tensors& in, Tensor&) { in[1].shape[1] = 5; });
    check_edit_refused(
        along, value, {"mask has shape (2, 3)", "one axis"},
        [](Tensors& in, Tensor&) { in[0] = Tensor(in[0].data, in[0].dtype, {2, 3}); });
    check_edit_refused(along, value, {"(3, 8)", "(4, 8)"},
                       [](Tensors&, Tensor& out) { out.shape[0] = 3; });
    check_options_refused(along, {"axis 2"},
                          compressing({"compress", f32, {4, 6}, 2}, {one_in(2)}));
    check_edit_refused(indices, value, {"(26, 1)", "(26, 2)"},
                       [](Tensors&, Tensor& out) { out.shape[1] = 1; });
  }

  TEST_CASE("wrong arguments of unique") {
    const Case c = finding_unique({"unique", f32, {4, 6}});
    check_edit_refused(c, value, {"values has shape (2, 13)"},
                       [](Tensors&, Tensor& out) { out = Tensor(out.data, f32, {2, 13}); });
    check_edit_refused(c, value, {"values", "overlaps x"},
                       [](Tensors& in, Tensor& out) { in[0].data = out.data; });
    const auto refuses = [&](ErrorKind kind, const Words& words, const auto& options_of) {
      check_refused(c, kind, words, [&](Executor exec, const Tensors& in, const Tensor& out) {
        const Buffer spare(exec, {DType::int64, out.shape});
        unique(exec, in[0], out, options_of(spare.tensor()));
      });
    };
    refuses(value, {"inverse", "(4, 6)"}, [](const Tensor& t) { return UniqueOptions{{}, t}; });
    refuses(value, {"indices", "overlaps counts"},
            [](const Tensor& t) { return UniqueOptions{t, {}, t}; });
    refuses(type, {"counts is int32"},
            [](const Tensor& t) { return UniqueOptions{Tensor(t.data, DType::int32, t.shape)}; });
  }

  TEST_CASE("random searches conform") {
    check_property([] {
      const Call like = draw_call("searchsorted", draw_built_type(), 9);
      Call call = like;
      if (call.shape.empty() || draw(0, 1) == 0) call.shape = {0};
      call.shape[call.shape.size() - 1] = draw(0, call.shape.size() == 1 ? 600 : 20);
      call.layout = draw_layout(call.shape.size());
      call.values = special(2);
      call.out = draw_layout(like.shape.size());
      assert_conforms(searching(call, {call.dtype, like.shape, like.layout, special(2)},
                                SearchSide{draw(0, 1)}, DType::int64, draw(0, 3) > 0));
    });
  }

  TEST_CASE("random compactions conform") {
    check_property([] {
      const std::string op = draw_from(std::array{"compress", "nonzero", "unique"});
      Call call = draw_call(op, draw_built_type(), op == "unique" ? 11 : 14);
      const int rank = call.shape.size();
      const std::int64_t period = 1 << draw(0, 10);
      const Values mask = draw(0, 1) == 0 ? one_in(period) : rare(1, 0, period);
      call.values = op == "nonzero" ? mask : special(draw(1, 4));
      if (op == "nonzero") return assert_conforms(finding_nonzero(call));
      if (op == "unique") {
        const auto flip = [] { return draw(0, 1) == 0; };
        return assert_conforms(finding_unique(call, {flip(), flip(), flip(), flip()}));
      }
      const bool along = rank > 0 && draw(0, 1) == 0;
      if (along) call.axis = draw(-rank, rank - 1);
      call.out = draw_layout(along ? rank : 1);
      assert_conforms(compressing(call, {mask, draw_layout(along ? 1 : rank)}));
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
