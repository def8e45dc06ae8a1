#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/elements.hpp>

namespace ulpzero::conformance {
namespace {

/// With a bias, forward and backward.
void add_both(Table& table, Convolution conv) {
  conv.op = conv.x.size() == 3 ? "conv1d" : "conv2d";
  conv.bias = true;
  table.push_back(conv_case(conv));
  table.push_back(conv_case(conv.gradient()));
}

/// Many channels, few, and one in each of few groups and of many.
std::vector<Convolution> each_kind() {
  return {{.x = {2, 18, 7, 9}, .weight = {34, 18, 3, 3}, .padding = 1},
          {.x = {2, 3, 11, 12}, .weight = {2, 3, 3, 2}, .stride = 2, .padding = 1},
          {.x = {2, 5, 9, 20}, .weight = {5, 1, 3, 3}, .padding = 1, .groups = 5},
          {.x = {2, 19, 9, 11}, .weight = {19, 1, 3, 2}, .padding = {1, 2}, .groups = 19}};
}

void add_types_and_values(Table& table) {
  std::vector<Convolution> kinds = each_kind();
  kinds.push_back({.x = {2, 4, 37}, .weight = {6, 2, 3}, .stride = 2, .padding = 2, .groups = 2});
  // Large enough for the CPU to leave out the taps that a stride skips.
  kinds.push_back({.x = {2, 7, 15, 18}, .weight = {40, 7, 3, 3}, .stride = 2, .padding = 1});
  for (Convolution conv : kinds) {
    for (const DType type : floating_dtypes) {
      conv.dtype = type;
      for (const Values& values : {varied(), special(400)}) {
        conv.values = values;
        add_both(table, conv);
      }
    }
    conv.dtype = DType::float32;
    // Padding and absent taps are multiplied: by an infinity they give NaN, and they lift a total
    // that underflowed to -0 back to +0.
    for (const auto& [values, weights] : {std::pair{varied(), masked(40)},
                                          {subnormal(), varied()},
                                          {rare(0, 0, 1), rare(0, 0, 1)},
                                          {constant(-0x1p-100), constant(0x1p-100)}}) {
      conv.op = conv.x.size() == 3 ? "conv1d" : "conv2d";
      conv.values = values;
      conv.weight_values = weights;
      table.push_back(conv_case(conv));
      table.push_back(conv_case(conv.gradient()));
    }
  }
}

void add_options(Table& table) {
  const Dims x{2, 4, 10, 13};
  for (const Size2d stride : {Size2d{1}, {2}, {3, 1}, {2, 5}}) {
    for (const Size2d padding : {Size2d{0}, {1, 0}, {2, 5}}) {
      for (const Size2d dilation : {Size2d{1}, {3, 2}}) {
        add_both(table, {.x = x,
                         .weight = {5, 4, 3, 4},
                         .stride = stride,
                         .padding = padding,
                         .dilation = dilation});
      }
    }
  }
  constexpr std::int64_t far = two_to(40);
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  for (const Convolution& conv : std::vector<Convolution>{
           {.x = x, .weight = {3, 4, 1, 1}},
           {.x = x, .weight = {3, 4, 1, 1}, .stride = 2},
           {.x = x, .weight = {3, 4, 1, 1}, .padding = 1},
           {.x = x, .weight = {3, 4, 10, 13}},
           {.x = x, .weight = {3, 4, 12, 15}, .padding = 1},
           {.x = x, .weight = {6, 2, 2, 3}, .padding = 1, .groups = 2},
           {.x = x, .weight = {12, 1, 3, 3}, .stride = 2, .groups = 4},
           {.x = {3, 80, 5, 6}, .weight = {72, 40, 3, 3}, .padding = 1, .groups = 2},
           {.x = {1, 1, 1, 1}, .weight = {1, 1, 1, 1}},
           {.x = {70, 6, 1, 1}, .weight = {5, 6, 3, 3}, .padding = 1},
           {.x = {3, 4, 50}, .weight = {5, 4, 7}, .padding = 6, .dilation = 2},
           {.x = {3, 4, 50}, .weight = {8, 1, 4}, .stride = 4, .groups = 4},
           // Steps that are never taken, and coordinates far past 2^32.
           {.x = x, .weight = {3, 4, 1, 1}, .stride = most, .dilation = most},
           {.x = x, .weight = {3, 4, 3, 3}, .padding = far, .dilation = far},
           {.x = x, .weight = {3, 4, 2, 2}, .stride = far, .padding = far},
           {.x = x, .weight = {3, 4, 2, 2}, .stride = two_to(58), .padding = two_to(58)},
       }) {
    add_both(table, conv);
  }
  const Convolution conv{.x = x, .weight = {3, 4, 2, 2}};
  table.push_back(conv_case(conv));
  for (const char* initials : {"x", "w", "b", "xw", "wb"})
    table.push_back(conv_case(conv.gradient(initials)));
}

/// Sums of several chunks, whose ends fall inside a filter or a row.
void add_chunks(Table& table) {
  add_both(table, {.x = {1, 230, 4, 5}, .weight = {3, 230, 3, 3}, .padding = 1});
  add_both(table, {.x = {1, 2, 7, 6}, .weight = {230, 2, 3, 3}, .stride = 2, .padding = 1});
  add_both(table, {.x = {1, 120, 5, 8}, .weight = {116, 120, 3, 3}, .padding = 1});
  add_both(table, {.x = {5, 2, 27, 29}, .weight = {3, 2, 3, 3}, .padding = 1});
  add_both(table, {.x = {3, 9, 27, 29}, .weight = {33, 9, 2, 2}, .padding = 1});
  add_both(table, {.x = {1, 1, 1200}, .weight = {1, 1, 1100}, .padding = 3});
  // Rows longer than a chunk, which end a little way into the next.
  add_both(table, {.x = {2, 4, 2, 1025}, .weight = {5, 4, 3, 3}, .padding = 1});
  add_both(table, {.x = {3, 12, 1500}, .weight = {3, 12, 3}, .padding = 1});
}

/// Many groups of a few channels, whose images take several patches or whose sums several chunks.
void add_groups(Table& table) {
  for (Convolution conv : std::vector<Convolution>{
           {.x = {2, 34, 37, 41}, .weight = {51, 2, 3, 3}, .padding = 1, .groups = 17},
           {.x = {1, 16, 20, 300},
            .weight = {16, 1, 5, 5},
            .padding = 7,
            .dilation = {1, 3},
            .groups = 16},
           {.x = {3, 33, 45, 38},
            .weight = {33, 1, 3, 4},
            .stride = {2, 3},
            .padding = 1,
            .groups = 33},
           {.x = {2, 64, 6, 5}, .weight = {64, 8, 2, 3}, .groups = 8},
           {.x = {40, 9, 2, 2}, .weight = {9, 1, 3, 3}, .padding = 1, .groups = 9},
           {.x = {2, 18, 2500}, .weight = {18, 1, 4}, .padding = 3, .groups = 18},
       }) {
    add_both(table, conv);
    if (conv.x.size() == 3) continue;
    conv.dtype = DType::bfloat16;
    conv.x_layout = conv.y_layout = channels_last;
    add_both(table, conv);
  }
}

/// Gradients for x under a stride. Chunks end among the skipped taps, and some phases have no taps
/// at all or none in the last chunk.
void add_gaps(Table& table) {
  for (Convolution conv : std::vector<Convolution>{
           {.x = {1, 8, 9, 10}, .weight = {230, 8, 3, 3}, .stride = 2, .padding = 1},
           {.x = {1, 8, 9, 10}, .weight = {114, 8, 3, 3}, .stride = 2, .padding = 1},
           {.x = {1, 3, 20, 23}, .weight = {64, 3, 7, 7}, .stride = 2, .padding = 3},
           {.x = {1, 2, 12, 12}, .weight = {1025, 2, 2, 2}, .stride = 4},
           {.x = {2, 9, 14, 13}, .weight = {90, 9, 1, 1}, .stride = 2},
           {.x = {2, 6, 17, 19},
            .weight = {100, 6, 3, 4},
            .stride = {2, 4},
            .padding = 2,
            .dilation = {2, 3}},
           {.x = {1, 4, 200}, .weight = {300, 4, 7}, .stride = 3, .padding = 2},
       }) {
    conv.op = conv.x.size() == 3 ? "conv1d" : "conv2d";
    table.push_back(conv_case(conv.gradient("x")));
    conv.values = constant(-0x1p-100);
    conv.weight_values = constant(0x1p-100);
    table.push_back(conv_case(conv.gradient("x")));
  }
}

void add_layouts(Table& table) {
  for (const Convolution& dense : each_kind()) {
    for (const Layout& layout : {channels_last,
                                 {.left = true},
                                 {.offset = 1},
                                 {.step = 2, .pad = 1},
                                 {.flip = {0, 3}},
                                 {.flip = {1, 2}},
                                 {.broadcast = {0, 2}},
                                 {.broadcast = {1, 3}}}) {
      Convolution conv = dense;
      conv.x_layout = conv.weight_layout = conv.y_layout = layout;
      add_both(table, conv);
    }
    for (Layout Convolution::* const operand :
         {&Convolution::x_layout, &Convolution::weight_layout, &Convolution::y_layout}) {
      Convolution conv = dense;
      conv.*operand = channels_last;
      conv.bias_layout = {.step = 3, .flip = {0}};
      add_both(table, conv);
    }
  }
  add_both(table, {.x = {2, 5, 40},
                   .weight = {6, 5, 3},
                   .x_layout = {.order = {0, 2, 1}},
                   .y_layout = {.left = true}});
}

void add_empty(Table& table) {
  add_both(table, {.x = {0, 2, 5, 5}, .weight = {3, 2, 3, 3}});
  add_both(table, {.x = {2, 2, 5, 5}, .weight = {0, 2, 3, 3}});
  add_both(table, {.x = {2, 0, 5, 5}, .weight = {4, 0, 3, 3}, .padding = 1, .groups = 2});
  add_both(table, {.x = {2, 2, 0, 5}, .weight = {3, 2, 2, 2}, .padding = 1});
  add_both(table, {.x = {2, 20, 9, 0}, .weight = {40, 20, 2, 2}, .padding = 3});
  add_both(table, {.x = {0, 2, 5}, .weight = {3, 2, 3}});
}

void add_large(Table& table) {
  constexpr DType bf16 = DType::bfloat16;
  Case ones = conv_case({.dtype = bf16,
                         .x = {1, 512, 256, 256},
                         .weight = {512, 512, 3, 3},
                         .padding = 1,
                         .values = constant(1)});
  ones.spot = [](std::int64_t position) {
    const auto taps = [](std::int64_t place) { return place == 0 || place == 255 ? 2 : 3; };
    return encode(bf16, 512 * taps(position / 256 % 256) * taps(position % 256));
  };
  table.push_back(ones);

  add_both(table, {.x = {70001, 2, 5, 5}, .weight = {3, 2, 3, 3}, .stride = 2, .padding = 1});
  add_both(table, {.x = {2, 70001, 5, 5}, .weight = {70001, 1, 2, 2}, .groups = 70001});
  add_both(table, {.dtype = DType::float64, .x = {1, 1, 5000001}, .weight = {2, 1, 5}});
}

/// Image n holds n mod 7, so each result shows which image was read.
void add_past(Table& table, std::int64_t n) {
  constexpr std::int64_t area = 128 * 256;
  const std::int64_t images = n / area + 3;
  Convolution conv{.dtype = f16,
                   .x = {images, 1, 128, 256},
                   .weight = {1, 1, 3, 3},
                   .stride = 129,
                   .padding = 1,
                   .values = steps(0, 1, area, 7),
                   .weight_values = constant(1)};
  Case strided = conv_case(conv);
  strided.spot = [](std::int64_t position) {
    return encode(f16, static_cast<double>(position / 2 % 7 * (position % 2 == 0 ? 4 : 6)));
  };
  table.push_back(strided);

  conv.weight = {1, 1, 1, 2};
  conv.stride = 1;
  conv.padding = {0, 1};
  conv.dilation = 2;
  Case whole = conv_case(conv);
  whole.spot = [](std::int64_t position) {
    const std::int64_t taps = position % 256 == 0 || position % 256 == 255 ? 1 : 2;
    return encode(f16, static_cast<double>(position / area % 7 * taps));
  };
  table.push_back(whole);

  // The same sums, since this filter is its own mirror image. x is not read.
  Case backward = conv_case(conv.gradient("x"));
  backward.inputs[1].layout.broadcast = {0};
  backward.spot = whole.spot;
  table.push_back(backward);

  // Enough channels to fill a tile.
  conv.x = {images, 64, 2, 256};
  conv.weight = {64, 64, 1, 2};
  conv.weight_values = constant(1.0 / 64);
  Case tiled = conv_case(conv);
  tiled.spot = whole.spot;
  table.push_back(tiled);
}

void add_huge(Table& table) {
  for (const std::int64_t n : huge_marks) add_past(table, n);
  constexpr std::int64_t length = two_to(31) + 513;
  const Layout same{.broadcast = {0, 2}};
  table.push_back(conv_case({.op = "conv1d_gradient",
                             .dtype = DType::float64,
                             .x = {2, 1, length},
                             .weight = {1, 1, 2},
                             .padding = 1,
                             .gradients = "w",
                             .values = constant(1),
                             .x_layout = same,
                             .y_layout = same})
                      .gives(constant(2 * length)));
  // Channel o holds o + 1. So much is summed two channels at a time.
  table.push_back(conv_case({.op = "conv1d_gradient",
                             .dtype = DType::float64,
                             .x = {1, 1, two_to(30)},
                             .weight = {5, 1, 1},
                             .gradients = "b",
                             .values = steps(1, 1, 1, 5),
                             .x_layout = same,
                             .y_layout = same})
                      .gives(steps(0x1p30, 0x1p30, 1, 5)));
}

}  // namespace

void add_convolution_cases(Table& table) {
  add_types_and_values(table);
  add_options(table);
  add_chunks(table);
  add_groups(table);
  add_gaps(table);
  add_layouts(table);
  add_empty(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
