// bincount and histogram: NumPy's answers, wrong calls, and random ones.
#include <cmath>

#include <ulpzero/ops/index/counting.hpp>
#include <ulpzero/tests/unit/compaction_checks.hpp>

namespace ulpzero::conformance {
namespace {

constexpr ErrorKind value = ErrorKind::value;
using Weights = std::optional<Operand>;

const Operand some_weights{f32, {}, {}, varied()};
const Call samples{"histogram", f32, {6, 5}};

Case counts_of(DType type, const Dims& shape, std::int64_t bins, const Weights& weights = {},
               const Layout& layout = {}) {
  return counting_bins({"bincount", type, shape, {}, layout, uniform(0, bins)}, bins, weights);
}

TEST_SUITE("counting" * needs_float32) {
  TEST_CASE("bincount and histogram give NumPy's answers") {
    const std::vector<double> x{0, 1, 1, 3, 1};
    check_gives(holding(counts_of(i64, {5}, 5), 0, x), {{1, 3, 0, 1, 0}});
    check_gives(holding(holding(counts_of(i64, {5}, 4, some_weights), 0, x), 1, {0.5, 1, 2, -4, 8}),
                {{0.5, 11, 0, -4}});
    // As a float, 0.3 lies above the edge 3 * 0.1, 0.6 above 6 * 0.1, and 0.7 below 7 * 0.1.
    const std::vector<double> y{0, 0.3, 0.6, 0.7, 1, NAN, -0.1, 1.1};
    check_gives(holding(even_histogram({"histogram", f32, {8}}, 10, 0, 1), 0, y),
                {{1, 0, 0, 1, 0, 0, 2, 0, 0, 1}});
    check_gives(holding(even_histogram({"histogram", f32, {8}}, 2, 1, 1), 0, y), {{2, 2}});
    const Case edged = edged_histogram({"histogram", f32, {8}}, {f64, {5}});
    check_gives(holding(holding(edged, 0, y), 1, {0, 0, 0.65, 1, 1}), {{0, 3, 1, 1}});
  }

  TEST_CASE("a value with no bin is reported with the first position that has one") {
    for (const Weights& weights : {Weights(), Weights(some_weights)}) {
      for (const std::int64_t bins : {7, 20000}) {
        for (const Layout& layout : {Layout{}, {.left = true}, {.flip = {0, 1}}}) {
          const Case c = counts_of(i64, {301, 200}, bins, weights, layout);
          for (const double bad : {-1.0, double(bins), -0x1p63, 0x1p62, 0x1p32}) {
            // The second lies first in memory, unless the layout is the usual one.
            check_data_refused(
                holding(c, 0, {bad, -5}, 40199), ErrorKind::index,
                {"x has " + std::to_string(static_cast<std::int64_t>(bad)) + " at position 40199",
                 std::to_string(bins) + " bins"},
                c);
          }
        }
      }
      for (const DType type : {DType::uint8, DType::int32}) {
        const Case c = counts_of(type, {70}, 9, weights, {.step = 2});
        check_data_refused(holding(c, 0, {200}, 69), ErrorKind::index, {"200 at position 69"}, c);
        check_data_refused(counts_of(type, {3}, 0, weights), ErrorKind::index, {"0 bins"}, c);
      }
    }
  }

  TEST_CASE("edges that decrease or are NaN") {
    for (const Weights& weights : {Weights(), Weights(some_weights)}) {
      for (const Dims& shape : {Dims{900}, Dims{0}}) {
        const Case c = edged_histogram({"histogram", f32, shape},
                                       {f32, {500}, {}, steps(0, 1, 1, 500)}, weights);
        check_data_refused(holding(c, 1, {2.5}, 300), value, {"299 at position 299", "then 2.5"},
                           c);
        check_data_refused(holding(c, 1, {NAN}, 0), value, {"nan at position 0"}, c);
        check_data_refused(holding(c, 1, {NAN}, 499), value, {"position 498", "then nan"}, c);
      }
    }
  }

  TEST_CASE("a range that is reversed, endless or too narrow") {
    const Case c = even_histogram(samples, 8, 0, 1);
    const auto refuses = [&](double low, double high, const Words& words) {
      check_options_refused(c, words, even_histogram(samples, 8, low, high));
    };
    refuses(2, 1, {"low is 2", "high is 1"});
    refuses(NAN, 1, {"low is nan"});
    refuses(0, HUGE_VAL, {"high is inf"});
    refuses(-1e308, 1e308, {"1e+308", "finite"});
    refuses(1, 1 + 0x1p-46, {"too narrow for 8 bins"});
    refuses(0, 1e-310, {"too narrow"});
    refuses(1e300, 1e300, {"too narrow"});
  }

  TEST_CASE("bins must be given in just one way") {
    const Case c = edged_histogram(samples, {f32, {4}, {}, varied()});
    for (const int given : {0, 1, 2, 5, 6, 7}) {
      check_refused(c, value, {"low and high, or edges"},
                    [&](Executor exec, const Tensors& in, const Tensor& out) {
                      HistogramOptions options;
                      if ((given & 1) != 0) options.low = 0;
                      if ((given & 2) != 0) options.high = 1;
                      if ((given & 4) != 0) options.edges = in[1];
                      histogram(exec, in[0], out, options);
                    });
    }
    check_edit_refused(c, value, {"edges has shape (3)", "(4)"},
                       [](Tensors& in, Tensor&) { in[1].shape[0] = 3; });
    check_edit_refused(c, value, {"overlaps edges"},
                       [](Tensors& in, Tensor& out) { in[1].data = out.data; });
    check_edit_refused(c, value, {"no bins"}, [](Tensors&, Tensor& out) { out.shape[0] = 0; });
  }

  TEST_CASE("wrong tensors") {
    for (const Case& c : {counts_of(i64, {6, 5}, 8, some_weights),
                          even_histogram(samples, 8, 0, 1, some_weights)}) {
      check_edit_refused(c, ErrorKind::type, {"out is float32", "int64"},
                         [](Tensors& in, Tensor&) { in.pop_back(); });
      check_edit_refused(c, ErrorKind::type, {"weights is int32"},
                         [](Tensors& in, Tensor& out) { in[1].dtype = out.dtype = DType::int32; });
      check_edit_refused(c, value, {"weights has shape (6, 4)"},
                         [](Tensors& in, Tensor&) { in[1].shape[1] = 4; });
      check_edit_refused(c, value, {"(2, 4)", "one axis"},
                         [](Tensors&, Tensor& out) { out = Tensor(out.data, f32, {2, 4}); });
      check_edit_refused(c, value, {"overlaps weights"},
                         [](Tensors& in, Tensor& out) { in[1].data = out.data; });
    }
    check_edit_refused(counts_of(i64, {9}, 8), ErrorKind::type, {"x is float64"},
                       [](Tensors& in, Tensor&) { in[0].dtype = f64; });
  }

  TEST_CASE("random counts conform") {
    check_property([] {
      const std::int64_t bins = draw(1, 1 << draw(0, 14));
      Call call = draw_call("histogram", draw_built_type(), 13);
      call.values = special(8);
      Weights weights;
      if (draw(0, 2) == 0) weights = {f32, {}, draw_layout(call.shape.size()), varied()};
      const double low = draw(-100, 100) / 7.0;
      switch (draw(0, 2)) {
        case 0:
          return assert_conforms(
              even_histogram(call, bins, low, low + draw(0, 900) / 3.0, weights));
        case 1:
          return assert_conforms(
              edged_histogram(call, {call.dtype, {bins % 300 + 2}, {}, varied()}, weights));
        default:
          call = {"bincount",  draw(0, 1) == 0 ? i64 : DType::int32,
                  call.shape,  {},
                  call.layout, draw(0, 1) == 0 ? zipf(bins + 1) : uniform(0, bins)};
          assert_conforms(counting_bins(call, bins, weights));
      }
    });
  }
}

}  // namespace
}  // namespace ulpzero::conformance
