// What the convolutions promise beyond their conformance cases.
#include <limits>

#include <ulpzero/ops/linalg/matmul.hpp>
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/unit/derivatives.hpp>
#include <ulpzero/tests/unit/products.hpp>
#include <ulpzero/tests/unit/spoiled.hpp>

namespace ulpzero::conformance {
namespace {

constexpr ErrorKind value = ErrorKind::value;
constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();

/// Each operator, with every tensor that it can take.
std::vector<Convolution> sound_calls() {
  const Convolution plane{.x = {2, 4, 7, 8}, .weight = {6, 2, 3, 3}, .groups = 2, .bias = true};
  const Convolution line{
      .op = "conv1d", .x = {2, 4, 8}, .weight = {6, 2, 3}, .groups = 2, .bias = true};
  return {plane, plane.gradient(), line, line.gradient()};
}

/// Has `edit` spoil the options of each sound call.
void check_each_refuses(const Words& words, const std::function<void(Convolution&)>& edit) {
  for (const Convolution& sound : sound_calls()) {
    Convolution wrong = sound;
    edit(wrong);
    check_call_spoiled(conv_case(sound), value, words,
                       [&](Executor exec, const Tensors& in, const Tensors& out) {
                         run_convolution(wrong, exec, in, out);
                       });
  }
}

/// Of up to about 30,000 products.
Convolution draw_convolution() {
  const Dims sizes = draw_extents(6, 11);
  const auto both = [](int low, int high) { return Size2d(draw(low, high), draw(low, high)); };
  const Size2d taps = both(1, 4);
  Convolution conv{.dtype = draw_floating_type(),
                   .weight = {sizes[0] * sizes[1], sizes[2], taps.height, taps.width},
                   .stride = draw(0, 1) == 0 ? 1 : both(1, 3),
                   .padding = draw(0, 2) == 0 ? 0 : both(0, 3),
                   .dilation = draw(0, 1) == 0 ? 1 : both(1, 3),
                   .groups = sizes[0],
                   .bias = draw(0, 1) == 1};
  const auto length = [](std::int64_t wanted, std::int64_t reach, std::int64_t padding) {
    return std::max(wanted, reach + 1 - 2 * padding);
  };
  conv.x = {sizes[3], sizes[0] * sizes[2],
            length(sizes[4], (taps.height - 1) * conv.dilation.height, conv.padding.height),
            length(sizes[5], (taps.width - 1) * conv.dilation.width, conv.padding.width)};
  return conv;
}

/// (N, groups, C / groups * R * S, P * Q), on the host.
Buffer unfold(const Convolution& conv, const Tensor& x) {
  const Dims& w = conv.weight;
  const Dims result = conv.result_shape();
  const Dims taps{x.shape[0], x.shape[1], w[2], w[3], result[2], result[3]};
  Buffer columns(Executor::host(),
                 {x.dtype, {x.shape[0], conv.groups, w[1] * w[2] * w[3], result[2] * result[3]}});
  const Elements from(x);
  const Elements to(columns.tensor());
  for (std::int64_t position = 0; position < columns.tensor().size(); ++position) {
    const Dims at = index_of(position, taps);
    const auto y = at[4] * conv.stride.height + at[2] * conv.dilation.height - conv.padding.height;
    const auto z = at[5] * conv.stride.width + at[3] * conv.dilation.width - conv.padding.width;
    const bool inside = y >= 0 && y < x.shape[2] && z >= 0 && z < x.shape[3];
    to.store(position, inside ? from.load(position_of({at[0], at[1], y, z}, x.shape)) : 0);
  }
  return columns;
}

TEST_SUITE("convolutions" * needs_float32) {
  TEST_CASE("any tensor of the wrong type or shape, or an output that overlaps another") {
    for (const Convolution& conv : sound_calls()) {
      const Case c = conv_case(conv);
      check_types_and_shapes_refused(c);
      check_overlaps_refused(c);
      const std::size_t x = conv.is_gradient() ? 1 : 0;
      check_spoiled(c, value, {"x has shape (8)", "axes"},
                    [x](Executor, Tensors& in, Tensors&) { in[x] = {in[x].data, f32, {8}}; });
      check_spoiled(
          c, value, {"weight has shape ()", "axes"},
          [x](Executor, Tensors& in, Tensors&) { in[x + 1] = {in[x + 1].data, f32, {}}; });
      check_spoiled(c, value, {"size is 0 along axis 2"},
                    [x](Executor, Tensors& in, Tensors&) { in[x + 1].shape[2] = 0; });
      check_spoiled(c, value, {"window of 3", "larger than axis 2"},
                    [x](Executor, Tensors& in, Tensors&) { in[x].shape[2] = 2; });
    }
  }

  TEST_CASE("groups that do not divide the channels") {
    const auto refused = [](std::int64_t groups, const Words& words) {
      check_each_refuses(words, [=](Convolution& conv) { conv.groups = groups; });
    };
    refused(0, {"groups is 0"});
    refused(least, {"groups is " + std::to_string(least)});
    refused(3, {"x has shape (2, 4, ", "4 channels are not divisible", "is 3"});
    refused(4, {"weight has shape (6, 2, ", "6 output channels are not divisible", "is 4"});
    refused(1, {"weight has shape (6, 2, ", "must have 4 input channels"});
  }

  TEST_CASE("a stride, a padding or a dilation out of range") {
    const auto refused = [](Size2d Convolution::* option, std::int64_t width, const Words& words) {
      check_each_refuses(words, [=](Convolution& conv) { (conv.*option).width = width; });
    };
    for (const std::int64_t low : {std::int64_t{0}, std::int64_t{-1}, least}) {
      refused(&Convolution::stride, low, {"stride is " + std::to_string(low), "at least 1"});
      refused(&Convolution::dilation, low, {"dilation is " + std::to_string(low), "at least 1"});
    }
    refused(&Convolution::padding, -1, {"padding is -1", "at least 0"});
    for (const std::int64_t high : {two_to(59), two_to(62), most}) {
      const std::string text = std::to_string(high);
      refused(&Convolution::padding, high, {"padding is " + text, "overflows"});
      refused(&Convolution::dilation, high, {"dilation " + text, "larger than"});
      refused(&Convolution::stride, high, {"must have shape", ", 1)"});
    }
    refused(&Convolution::dilation, 4, {"window of 3 with dilation 4", "larger than"});
    refused(&Convolution::padding, two_to(58), {"must have shape"});
  }

  TEST_CASE("more products than can be counted") {
    const Convolution conv{.x = {4, two_to(40), 64, 64}, .weight = {1024, two_to(40), 1, 1}};
    for (const Convolution& each : {conv, conv.gradient("x"), conv.gradient("w")}) {
      check_throws(each.op, value, {"products, which overflows"},
                   [&] { (void)conv_case(each).plan(Executor::host()); });
    }
  }

  TEST_CASE("a stride that is never taken may be anything") {
    for (const Convolution& conv :
         {Convolution{.x = {1, 1, 1, 6}, .weight = {1, 1, 1, 3}, .padding = 1, .bias = true},
          {.x = {2, 3, 5, 1}, .weight = {3, 1, 5, 1}, .groups = 3},
          {.x = {2, 3, 0, 4}, .weight = {2, 3, 2, 2}, .padding = 1}}) {
      check_idle_strides_ignored(conv_case(conv));
      check_idle_strides_ignored(conv_case(conv.gradient()));
    }
  }

  TEST_CASE("scratch stays under 256 MiB") {
    for (Convolution conv : std::vector<Convolution>{
             {.x = {64, 128, 56, 56}, .weight = {128, 128, 3, 3}, .padding = 1},
             {.x = {4096, 512, 256, 256}, .weight = {512, 512, 3, 3}, .padding = 1},
             {.x = {8, 8192, 64, 64}, .weight = {8192, 8192, 7, 7}, .stride = 2, .padding = 3},
             {.x = {1, 3, two_to(17), two_to(17)}, .weight = {2, 3, 31, 31}, .dilation = 2},
             {.x = {512, 65536, 99, 99}, .weight = {65536, 1, 33, 33}, .groups = 65536},
             {.x = {two_to(30), 200, 3, 3}, .weight = {1000, 200, 3, 3}},
             {.x = {4, 1, 256, 256}, .weight = {two_to(20), 1, 1, 1}}}) {
      for (const Layout& layout : {Layout{}, channels_last}) {
        conv.x_layout = conv.y_layout = layout;
        check_scratch_bounded(conv_case(conv));
        check_scratch_bounded(conv_case(conv.gradient()));
      }
    }
  }

  TEST_CASE("random calls match the reference in any layout and limits") {
    check_property([] {
      const Convolution conv = draw_convolution();
      assert_passes_anywhere(conv_case(draw(0, 1) == 0 ? conv : conv.gradient()));
    });
  }

  TEST_CASE("conv2d is the matrix product of the weight and the unfolded image") {
    check_property([] {
      const Convolution conv = draw_convolution();
      const Case c = conv_case(conv);
      RC_LOG() << c.name << '\n';
      const Instance instance(Executor::host(), c);
      const Tensors& in = instance.input_tensors();
      const Buffer columns = unfold(conv, in[0]);
      const Dims& shape = columns.tensor().shape;
      const std::int64_t outputs = conv.weight[0] / conv.groups;
      MatmulOptions options;
      if (conv.bias) options.bias = ConstTensor(in[2].data, conv.dtype, {conv.groups, outputs, 1});
      matmul(Executor::host(), {in[1].data, conv.dtype, {conv.groups, outputs, shape[2]}},
             columns.tensor(),
             {instance.output_tensors()[0].data,
              conv.dtype,
              {shape[0], conv.groups, outputs, shape[3]}},
             options);
      for (const Executor exec : executors())
        RC_ASSERT(digest_of_run(exec, c) == instance.digest());
    });
  }
}

TEST_SUITE("gradients are derivatives" * doctest::skip(!is_built(DType::float64))) {
  TEST_CASE("conv2d and conv1d") {
    for (Convolution conv : std::vector<Convolution>{
             {.x = {2, 3, 5, 6}, .weight = {4, 3, 3, 2}},
             {.x = {2, 2, 7, 8}, .weight = {3, 2, 3, 3}, .stride = {2, 3}, .padding = {1, 4}},
             {.x = {1, 4, 7, 8},
              .weight = {6, 2, 2, 3},
              .stride = 2,
              .padding = 1,
              .dilation = {3, 2},
              .groups = 2},
             {.op = "conv1d",
              .x = {2, 3, 14},
              .weight = {6, 1, 4},
              .stride = 3,
              .padding = 2,
              .dilation = 2,
              .groups = 3}}) {
      conv.bias = true;
      CAPTURE(conv.x);
      Arena make;
      const Tensors in{make(conv.x), make(conv.weight), make({conv.weight[0]})};
      const Tensors gradients{make(conv.x), make(conv.weight), make({conv.weight[0]})};
      const Tensor out = make(conv.result_shape());
      const Tensor grad = make(out.shape);
      run_convolution(conv.gradient(), Executor::host(), {grad, in[0], in[1]}, gradients);
      for (std::size_t i = 0; i < in.size(); ++i) {
        check_derivative([&] { run_convolution(conv, Executor::host(), in, {out}); }, out, grad,
                         in[i], gradients[i]);
      }
    }
  }
}

}  // namespace
}  // namespace ulpzero::conformance
