// What pooling promises beyond its conformance cases.
#include <limits>

#include <ulpzero/ops/spatial/pool.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>
#include <ulpzero/tests/conformance/runner.hpp>
#include <ulpzero/tests/unit/derivatives.hpp>
#include <ulpzero/tests/unit/generators.hpp>
#include <ulpzero/tests/unit/spoiled.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
const Dims shape{2, 4, 6, 7};
const Windows indexed{.indices = DType::int64};

std::vector<double> result_of(Executor exec, const Case& c, std::size_t output = 0) {
  const Instance instance(exec, c);
  instance.run();
  return values_of<double>(instance.outputs()[output]);
}

Case draw_case() {
  const std::string op = draw_from(pooling_family().operators);
  std::vector<DType> types;
  std::copy_if(floating_dtypes.begin(), floating_dtypes.end(), std::back_inserter(types), is_built);
  const auto both = [](int low, int high) { return Size2d{draw(low, high), draw(low, high)}; };
  Windows w{both(1, 6), both(1, 6), 0, 1, draw(0, 1) == 1, draw(0, 1) == 1};
  const auto padding = [](std::int64_t size) { return draw(0, static_cast<int>(size / 2)); };
  w.padding = {padding(w.size.height), padding(w.size.width)};
  if (op.starts_with("max_")) w.dilation = both(1, draw(1, 6));
  w.indices = draw_from(std::array<std::optional<DType>, 3>{{{}, DType::int32, DType::int64}});
  const auto extent = [](std::int64_t size, std::int64_t dilation, std::int64_t pad) {
    return std::max<std::int64_t>(dilation * (size - 1) + 1 - 2 * pad, 1) + draw(0, 9);
  };
  const Dims images{draw(1, 2), draw(0, 1) == 1 ? 16 : draw(1, 20),
                    extent(w.size.height, w.dilation.height, w.padding.height),
                    extent(w.size.width, w.dilation.width, w.padding.width)};
  if (op.starts_with("adaptive_")) w.size = both(1, 12);
  const Values values = draw_from(std::array{varied(), special(9), uniform(-2, 2)});
  return pooling({op, draw_from(types), images, {}, {}, values}, w);
}

TEST_SUITE("pooling" * needs_float32) {
  TEST_CASE("random calls match the reference in any layout and limits") {
    check_property([] {
      Case c = draw_case();
      RC_LOG() << c.name << '\n';
      const int style = draw(0, 2);
      for (std::vector<Operand>* operands : {&c.inputs, &c.outputs}) {
        for (Operand& operand : *operands) {
          if (style > 0)
            operand.layout = style == 1 ? Layout{.order = {0, 2, 3, 1}} : draw_layout(4);
          RC_LOG() << name_of(operand.layout) << '\n';
        }
      }
      const Outcome outcome =
          check(c, {.profile = std::string(draw_from(limits_profiles)), .digests = nullptr});
      RC_LOG() << outcome.reason << '\n';
      RC_ASSERT(outcome.status == Status::passed);
    });
  }

  TEST_CASE("overhanging windows give PyTorch's results") {
    const auto on = [](const char* op, const Windows& windows) {
      return pooling({op, f32, {1, 2, 2}, {}, {}, steps(0, 36, 1, 4)}, windows);
    };
    using List = std::vector<double>;
    for (const Executor exec : executors()) {
      CHECK(result_of(exec, on("avg_pool2d", {3, 2, 0, 1, true})) == List{54});
      CHECK(result_of(exec, on("avg_pool2d", {3, 2, 1, 1, true})) == List{24, 24, 30, 27});
      CHECK(result_of(exec, on("avg_pool2d", {3, 3, 1, 1, true})) == List{24});
      CHECK(result_of(exec, on("max_pool2d", {2, 1, 1, 3})) == List{-HUGE_VAL});
    }
  }

  TEST_CASE("vast options cost no more than the image") {
    const Call call{"max_pool2d", f32, {9, 2, 3}, {}, {}, steps(0, 1, 1, 6)};
    const Call average{"avg_pool2d", f32, call.shape, {}, {}, call.values};
    for (const Executor exec : executors()) {
      const Windows vast{.size = two_to(29), .stride = most, .padding = two_to(28)};
      CHECK(result_of(exec, pooling(call, vast)) == std::vector<double>(9, 5));
      CHECK(result_of(exec, pooling(average, vast)) == std::vector<double>(9, 15 * 0x1p-58));
      const Windows sparse{.size = 1, .stride = most, .dilation = two_to(31) - 1};
      CHECK(result_of(exec, pooling(call, sparse)) == std::vector<double>(9, 0));
    }
  }

  TEST_CASE("indices go past 2^32, or int32 is refused") {
    const Call call{"max_pool2d", f32, {1, two_to(18), two_to(16)}, {}, {.broadcast = {1, 2}}};
    Windows corners{.size = 1, .stride = Size2d(two_to(17), two_to(16)), .indices = DType::int64};
    for (const Executor exec : executors())
      CHECK(result_of(exec, pooling(call, corners), 1) == std::vector{0.0, 0x1p33});
    corners.indices = DType::int32;
    check_throws(call.op, ErrorKind::type, {"int32", "(262144, 65536)"},
                 [&] { (void)pooling(call, corners).plan(Executor::host()); });
  }

  TEST_CASE("the first index outside its window is refused") {
    // The last window of each image spans rows and columns 2 to 4. Only with dilation does it
    // lack 13.
    const Windows dilated{.size = 2, .stride = 2, .dilation = 2};
    const Windows plain{.size = 3, .stride = 2};
    for (const Layout& layout : {Layout{}, {.order = {0, 2, 3, 1}}, {.left = true}}) {
      for (const std::int64_t channels : {2, 19}) {
        for (const DType type : {DType::int32, DType::int64}) {
          for (const std::int64_t index : Dims{-1, 1, 13, 15, 25, two_to(32) + 12}) {
            if (index > two_to(31) && type == DType::int32) continue;
            Windows windows = index == 13 ? dilated : plain;
            windows.indices = type;
            const Case c =
                pooling({"max_pool2d_gradient", f32, {3, channels, 5, 5}, {}, layout}, windows);
            const std::int64_t first = 8 * channels - 1;
            Operand spoiled = c.inputs[1];
            spoiled.edit = [&](const Tensor& tensor) {
              c.inputs[1].edit(tensor);
              for (const std::int64_t at : {first, first + 4})
                Elements(tensor).store(at, static_cast<Bits>(index));
            };
            const Words words{
                "index " + std::to_string(index) + " at position " + std::to_string(first) + " ",
                "window (1, 1)"};
            check_refused(c, ErrorKind::index, words,
                          [&](Executor exec, const Tensors& in, const Tensor& out) {
                            const Buffer indices(exec, spoiled);
                            c.run(exec, {in[0], indices.tensor()}, {out});
                          });
          }
        }
      }
    }
  }

  TEST_CASE("wrong tensors are refused") {
    for (const std::string& op : pooling_family().operators) {
      const Case c = pooling({op, f32, shape}, {.indices = DType::int32});
      check_types_and_shapes_refused(c);
      check_overlaps_refused(c);
      check_spoiled(c, ErrorKind::value, {"rank 3 or 4", "(6, 7)"},
                    [](Executor, Tensors& in, Tensors& out) {
                      for (Tensor* tensor : {&in[0], &out[0]})
                        *tensor = {tensor->data, f32, {6, 7}};
                    });
      check_spoiled(c, ErrorKind::value, {"empty", "0, 7)"},
                    [&](Executor, Tensors& in, Tensors& out) {
                      (op.ends_with("_gradient") ? out : in)[0].shape[2] = 0;
                    });
    }
  }

  TEST_CASE("wrong windows are refused") {
    const std::vector<std::pair<MaxPoolOptions, Words>> wrong{
        {{}, {"size is 0"}},
        {{.kernel_size = 2, .stride = Size2d(1, 0)}, {"stride is 0", "axis 3"}},
        {{.kernel_size = 2, .padding = -1}, {"padding is -1"}},
        {{.kernel_size = 3, .padding = 2}, {"padding is 2", "half"}},
        {{.kernel_size = 2, .dilation = 0}, {"dilation is 0"}},
        {{.kernel_size = 9, .padding = 1}, {"window of 9", "larger", "(2, 4, 6, 7)"}},
        {{.kernel_size = 8, .stride = 2, .ceil_mode = true}, {"window of 8", "larger"}},
        {{.kernel_size = 2, .dilation = 6}, {"dilation 6", "larger"}},
        {{.kernel_size = most, .padding = most / 2}, {"overflow"}},
        {{.kernel_size = two_to(40), .padding = two_to(39)}, {"overflow"}},
        {{.kernel_size = 3, .stride = most, .dilation = most, .ceil_mode = true}, {"larger"}},
        {{.kernel_size = 1, .dilation = two_to(31)}, {"dilation", "overflow"}}};
    for (const auto& row : wrong) {
      check_refused(pooling({"max_pool2d", f32, shape}), ErrorKind::value, row.second,
                    [&](Executor exec, const Tensors& in, const Tensor& out) {
                      max_pool2d(exec, in[0], out, row.first);
                    });
    }
  }

  TEST_CASE("gradients are derivatives" * doctest::skip(!is_built(DType::float64))) {
    const Executor exec = Executor::host();
    for (const std::string op : {"max_pool2d", "avg_pool2d", "adaptive_avg_pool2d"}) {
      for (const Windows& windows : {indexed,
                                     {3, 2, 1, 1, true, true, DType::int64},
                                     {{4, 3}, 1, 1, 2, false, false, DType::int64}}) {
        const Case forward = pooling({op, DType::float64, shape}, windows);
        CAPTURE(forward.name);
        const Dims& pooled = forward.outputs[0].shape;
        Arena make;
        const Tensor x = make(shape);
        const Tensor gradient = make(shape);
        const Tensor grad = make(pooled);
        const Tensors out{make(pooled), make(pooled, constant(0), DType::int64)};
        forward.run(exec, {x}, out);
        pooling({op + "_gradient", DType::float64, shape}, windows)
            .run(exec, {grad, out[1]}, {gradient});
        check_derivative([&] { forward.run(exec, {x}, out); }, out[0], grad, x, gradient);
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
