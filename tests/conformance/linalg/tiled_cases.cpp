// The edges of the tiled form of a contraction: of its tiles, stages, tables and runs.
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>

namespace ulpzero::conformance {
namespace {

void add_tiled(Table& table, const Product& product) {
  table.push_back(matmul_case(product).tag("tiled"));
}

void add_both(Table& table, Convolution conv) {
  conv.bias = true;
  table.push_back(conv_case(conv).tag("tiled"));
  table.push_back(conv_case(conv.gradient("xw")).tag("tiled"));
}

/// Each shape of tile, whole and with a line more or less, in each order of the three matrices.
void add_tiles(Table& table) {
  for (const DType type : floating_dtypes) {
    for (const Dims& sides : {Dims{33, 63}, {63, 250}, {127, 255}}) {
      add_tiled(table, {type, {sides[0], 41}, {41, sides[1]}, Dims{sides[1]}, special(300)});
      add_tiled(
          table,
          {type, {sides[0], 41}, {41, sides[1]}, Dims{sides[0], 1}, varied(), left, left, left});
    }
  }
  for (const DType type : {f32, f64}) {
    add_tiled(table, {type, {128, 32}, {32, 256}, {}, varied(), {.offset = 1}, left});
    add_tiled(table, {type, {290, 19}, {19, 515}, {}, varied(), left, {.offset = 3}});
    add_tiled(table, {type,
                      {3, 35, 20},
                      {3, 20, 66},
                      Dims{3, 35, 66},
                      varied(),
                      {.flip = {1, 2}},
                      {.step = 2},
                      {.pad = 1}});
  }
  // Every remainder of the CPU's register tile, and more than one band of tiles.
  for (std::int64_t m = 33; m < 45; ++m) add_tiled(table, {f32, {m, 18}, {18, 2 * m + 7}});
  add_tiled(table, {f32, {2200, 17}, {17, 130}});
}

/// Stages hold 8, 16 or 256 terms, and pages 128 or 256.
void add_terms(Table& table) {
  for (const std::int64_t k :
       {17, 23, 24, 25, 47, 48, 49, 96, 112, 113, 127, 128, 129, 255, 256, 257}) {
    add_tiled(table, {k % 2 == 0 ? f32 : f64, {33, k}, {k, 40}});
    add_tiled(table, {k % 2 == 0 ? f64 : f32, {33, k}, {k, 40}, {}, varied(), left, left});
  }
  // A lone tile shares its chunks among teams. Several keep theirs, at up to three levels.
  for (const std::int64_t k : {1024, 1025, 1041, 3072, 7171})
    add_tiled(table, {f32, {33, k}, {k, 34}});
  for (const DType type : floating_dtypes) {
    add_tiled(table, {type, {33, 5000}, {5000, 34}, Dims{34}, varied(0.125), left, {}, left});
    add_tiled(table, {type, {2, 33, 2050}, {2, 2050, 34}, Dims{34}, varied(0.125)});
  }
  add_tiled(table, {f32, {2, 33, 7171}, {2, 7171, 34}});

  // Every chain underflows to -0, and must stay so through the terms that pad its last stage.
  for (const DType type : {DType::bfloat16, f32, f64}) {
    const double tiny = type == f64 ? 0x1p-600 : 0x1p-100;
    const Product product{.dtype = type,
                          .a = {33, 1027},
                          .b = {1027, 34},
                          .values = constant(-tiny),
                          .b_values = constant(tiny)};
    table.push_back(matmul_case(product).gives(constant(-0.0)).tag("tiled"));
  }
}

void add_tiled_images(Table& table) {
  for (const Layout& layout : {Layout{}, channels_last}) {
    Convolution conv{.x_layout = layout, .weight_layout = layout, .y_layout = layout};
    conv.x = {2, 33, 5, 7};
    conv.weight = {34, 33, 3, 3};
    conv.padding = 1;
    for (const DType type : floating_dtypes) {
      conv.dtype = type;
      add_both(table, conv);
    }
    conv.dtype = f32;
    conv.x = {1, 33, 9, 19};
    conv.weight = {33, 33, 2, 3};
    for (const Size2d stride : {Size2d{1}, {2}, {1, 3}, {3, 2}}) {
      conv.stride = stride;
      conv.padding = {stride.height - 1, stride.width % 3};
      conv.dilation = {1, stride.height};
      add_both(table, conv);
    }
  }
  add_both(table, {.x = {1, 66, 6, 6}, .weight = {66, 33, 2, 2}, .padding = 1, .groups = 2});
  add_both(table, {.x = {3, 4, 30, 30}, .weight = {33, 4, 3, 3}, .padding = 1});
  add_both(table, {.x = {1, 33, 6, 9},
                   .weight = {33, 33, 3, 3},
                   .padding = 2,
                   .x_layout = {.flip = {2, 3}},
                   .y_layout = channels_last,
                   .weight_values = masked(2000)});
}

/// These fill a real device with its largest tiles.
void add_large_tiled(Table& table) {
  for (const DType type : floating_dtypes) {
    add_tiled(table, {type, {1531, 1100}, {1100, 1403}, Dims{1403}, varied(0.25), {}, {}, left});
  }
  for (const DType type : {f32, f64}) {
    add_tiled(table, {type, {1403, 3080}, {3080, 1531}, {}, varied(), left, left});
    add_tiled(table, {type, {1000, 300}, {300, 999}});
    add_tiled(table, {type, {65, 300001}, {300001, 70}});
    add_both(table,
             {.dtype = type, .x = {8, 120, 45, 45}, .weight = {125, 120, 3, 3}, .padding = 1});
  }
  add_both(table, {.x = {8, 60, 64, 64},
                   .weight = {64, 60, 3, 3},
                   .stride = 2,
                   .padding = 1,
                   .x_layout = channels_last,
                   .y_layout = channels_last});
}

/// An input past 2^31 elements, and an output past 2^32. Row i of a holds i mod 7.
void add_huge_tiled(Table& table) {
  for (const Dims& sides : {Dims{two_to(24) + 3, 128, 33}, {131075, 32, 32769}}) {
    const Product product{.dtype = DType::float16,
                          .a = {sides[0], sides[1]},
                          .b = {sides[1], sides[2]},
                          .values = steps(0, 1, sides[1], 7),
                          .b_values = constant(1 / static_cast<double>(sides[1]))};
    table.push_back(matmul_case(product).gives(steps(0, 1, sides[2], 7)).tag("tiled"));
  }
}

}  // namespace

void add_tiled_cases(Table& table) {
  add_tiles(table);
  add_terms(table);
  add_tiled_images(table);
  add_large_tiled(table);
  add_huge_tiled(table);
}

}  // namespace ulpzero::conformance
