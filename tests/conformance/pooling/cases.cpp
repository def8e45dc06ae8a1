#include <limits>

#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/pooling/pooling.hpp>

namespace ulpzero::conformance {
namespace {

struct Images {
  Dims shape;
  Layout layout = {};
  DType dtype = f32;
  Values values = varied();
  std::optional<Layout> out = {};  ///< By default, as the input.

  [[nodiscard]] Call call(const std::string& op) const {
    return {op, dtype, shape, {}, layout, values, out.value_or(layout)};
  }
};

void add_maxima(Table& table, const Images& images, Windows windows, DType indices = i64) {
  table.push_back(pooling(images.call("max_pool2d"), windows));
  windows.indices = indices;
  table.push_back(pooling(images.call("max_pool2d"), windows));
  table.push_back(pooling(images.call("max_pool2d_gradient"), windows));
}

void add_averages(Table& table, const Images& images, const Windows& windows) {
  for (const char* op : {"avg_pool2d", "avg_pool2d_gradient"})
    table.push_back(pooling(images.call(op), windows));
}

void add_sliding(Table& table, const Images& images, const Windows& windows, DType indices = i64) {
  add_maxima(table, images, windows, indices);
  add_averages(table, images, windows);
}

void add_adaptive(Table& table, const Images& images, Size2d count) {
  for (const char* op : {"adaptive_avg_pool2d", "adaptive_avg_pool2d_gradient"})
    table.push_back(pooling(images.call(op), {count}));
}

/// For each form of the schedule: planes next to each other, apart, and too few.
std::vector<Images> each_form(std::int64_t height, std::int64_t width, DType type = f32,
                              const Values& values = varied()) {
  return {{{1, 16, height, width}, channels_last, type, values},
          {{1, 19, height, width}, {}, type, values},
          {{1, height, width}, {}, type, values}};
}

const Windows overlapping{.size = 3, .stride = 2, .padding = 1};

void add_types_and_values(Table& table) {
  for (const DType type : floating_dtypes) {
    for (const Values& values : {varied(), special(4)}) {
      for (const Images& images : each_form(7, 9, type, values)) {
        add_sliding(table, images, overlapping, values.period == 1 ? i64 : i32);
        add_adaptive(table, images, {3, 4});
      }
    }
  }
  // Ties, zeros of both signs, and windows that hold nothing above -inf.
  for (const Values& values : {uniform(0, 3), rare(0, 1, 9), constant(-0.0), subnormal(),
                               constant(-std::numeric_limits<double>::infinity())}) {
    for (const Images& images : each_form(7, 9, f32, values))
      add_sliding(table, images, overlapping);
  }
}

void add_options(Table& table) {
  for (const Images& images : each_form(11, 13)) {
    for (const Windows& windows : {Windows{1},
                                   {2},
                                   {.size = 2, .ceil_mode = true},
                                   {.size = 2, .stride = 3},
                                   {.size = {1, 5}, .stride = Size2d(2, 1), .padding = {0, 2}},
                                   {.size = 5, .stride = 1, .padding = 2},
                                   {.size = 4, .stride = 3, .padding = 2, .ceil_mode = true},
                                   {.size = 3, .padding = 1, .ceil_mode = true},
                                   {.size = {12, 14}, .stride = 2, .ceil_mode = true},
                                   {.size = 31, .stride = 4, .padding = 15}}) {
      add_sliding(table, images, windows);
      Windows inside = windows;
      inside.count_include_pad = false;
      if (windows.padding != 0) add_averages(table, images, inside);
    }
    // Strides and dilations with and without a common factor, and windows that miss the image.
    add_maxima(table, images, {.size = 3, .stride = 1, .padding = 1, .dilation = 2});
    add_maxima(table, images, {.size = 3, .stride = Size2d(2, 3), .dilation = {3, 5}});
    add_maxima(table, images,
               {.size = 2, .stride = Size2d(2, 4), .padding = 1, .dilation = {2, 6}});
    add_maxima(table, images, {.size = 2, .stride = 1, .padding = 1, .dilation = {12, 1}});
    for (const Size2d count : {Size2d(1), {11, 1}, {2, 5}, {22, 17}})
      add_adaptive(table, images, count);
  }
}

void add_layouts(Table& table) {
  for (const Layout& layout : {Layout{.left = true},
                               {.order = {0, 1, 3, 2}},
                               {.order = channels_last.order, .offset = 1},
                               {.order = channels_last.order, .pad = 4},
                               {.pad = 1},
                               {.step = 2},
                               {.flip = {0, 3}},
                               {.order = channels_last.order, .flip = {1, 2}}}) {
    add_sliding(table, {{3, 16, 6, 7}, layout}, overlapping);
  }
  add_sliding(table, {{3, 16, 6, 7}, channels_last, f32, varied(), Layout{}}, overlapping);
  for (const Dims& shape : {Dims{17, 3, 6, 7}, {2, 3, 6, 7}, {2, 20, 6, 7}})
    add_sliding(table, {shape, channels_last}, overlapping);
  for (const std::int64_t planes : {3, 4, 7, 8, 9, 15, 16, 17})
    add_sliding(table, {{planes, 5, 4}}, {2});
  for (const char* op : {"max_pool2d", "avg_pool2d", "avg_pool2d_gradient"})
    table.push_back(pooling({op, f32, {3, 16, 6, 7}, {}, {.broadcast = {1, 2}}}, overlapping));
}

void add_sizes(Table& table) {
  // Long windows: as rows of a reduction, in one block or in several, and round the longest that a
  // lane with several planes sums.
  for (const Images& images : each_form(32, 48)) {
    add_sliding(table, images, {16});
    add_sliding(table, images, {.size = {32, 47}});
  }
  for (const Images& images : each_form(67, 70, f32, special(5000))) {
    add_sliding(table, images, {.size = 40, .ceil_mode = true});
    add_adaptive(table, images, 2);
  }
  for (const std::int64_t width : {4096, 4097})
    add_averages(table, {{8, 1, width}}, {.size = {1, width}, .padding = {0, 1}});
  add_adaptive(table, {{1, 301, 1001}}, {2, 1});
  add_adaptive(table, {{8, 1, 2}}, {70, 131});
  // Enough that lanes take runs of items.
  for (const Layout& layout : {Layout{}, channels_last})
    add_sliding(table, {{5, 48, 33, 35}, layout}, overlapping);

  for (const Dims& shape : {Dims{0, 3, 4, 4}, {2, 0, 4, 4}}) {
    add_sliding(table, {shape}, {2});
    add_adaptive(table, {shape}, 3);
  }
  add_adaptive(table, {{2, 3, 4, 4}}, {0, 2});
}

void add_past(Table& table, std::int64_t n) {
  constexpr DType f16 = DType::float16;
  const Dims planes{n / two_to(24) + 1, 16, 1024, 1024};
  for (Images images : {Images{planes, channels_last, f16},
                        {planes, {}, f16},
                        {{1, 1, n / 65536 + 4, 65536}, {}, f16}}) {
    const std::int64_t width = images.shape[3];
    const Values pooled = steps(0, 1, width / 2, 509);
    images.values = steps(0, 1, 2 * width, 509);
    for (const char* op : {"max_pool2d", "avg_pool2d"})
      table.push_back(pooling(images.call(op)).gives(pooled));
    images.values = pooled;
    table.push_back(
        pooling(images.call("avg_pool2d_gradient")).gives(steps(0, 0.25, 2 * width, 509)));
  }
  table.push_back(
      pooling({"adaptive_avg_pool2d", f16, planes, {}, {}, steps(0, 1, two_to(20), 7)}, {1})
          .gives(steps(0, 1, 1, 7)));

  // Each plane is one window, whose last element is its greatest.
  Case routed = pooling({"max_pool2d_gradient", f16, {n / 64 + 1, 8, 8}, {}, {}, constant(3)}, {8});
  routed.inputs[1] = {i64, routed.inputs[1].shape, {}, constant(63)};
  routed.spot = [](std::int64_t i) { return encode(f16, i % 64 == 63 ? 3.0 : 0.0); };
  table.push_back(routed);
}

}  // namespace

void add_pooling_cases(Table& table) {
  add_types_and_values(table);
  add_options(table);
  add_layouts(table);
  add_sizes(table);
  for (const std::int64_t n : huge_marks) add_past(table, n);
}

}  // namespace ulpzero::conformance
