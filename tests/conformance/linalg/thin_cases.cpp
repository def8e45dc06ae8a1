// The edges of the forms for contractions that fill no register tile, and of the join of chunks.
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/linalg/linalg.hpp>

namespace ulpzero::conformance {
namespace {

void add(Table& table, const Product& product) {
  table.push_back(matmul_case(product).tag("thin"));
}

void add_with_gradients(Table& table, const Convolution& conv) {
  table.push_back(conv_case(conv).tag("thin"));
  table.push_back(conv_case(conv.gradient("xw")).tag("thin"));
}

/// Each number of rows that a thread holds, and one more, against a wide operand in both layouts.
void add_few_rows(Table& table) {
  for (const Layout& layout : {Layout{}, left}) {
    for (const std::int64_t m : {1, 2, 3, 4, 5, 9})
      add(table, {f32, {m, 1061}, {1061, 19}, Dims{19}, varied(), left, layout});
    for (const DType type : floating_dtypes) {
      add(table, {type, {139, 152}, {152}, Dims{139}, varied(), layout});
      add(table, {type, {16, 1030}, {1030, 5}, Dims{5}, special(4000), layout});
    }
    // Enough columns for a GPU's tiles to grow.
    add(table, {f32, {36}, {36, 6404}, {}, varied(), {}, layout});
  }
  add(table, {f64, {10, 2051}, {2051}, Dims{10}});
  for (const std::int64_t k : {3, 4, 15, 16, 17, 127, 128, 129, 511, 513})
    add(table, {f32, {17, k}, {k}, {}, varied(), {.offset = 1}});
}

void add_long_sums(Table& table) {
  // A thread of the join takes 8 totals at a time, and up to 128 in one launch.
  for (const std::int64_t chunks : {8, 9, 17, 128, 129})
    add(table, {f32, {chunks * 1024 - 5}, {chunks * 1024 - 5}, Dims{}});
  for (const DType type : floating_dtypes)
    add(table, {type, {3, 9000}, {9000, 3}, Dims{3}, varied(), {}, left});
  add(table, {f32, {3, 8192}, {8192, 3}, {}, varied(), left});
  add(table, {f32, {9000}, {9000}, {}, varied(), {.step = 3}, {.flip = {0}}});
  for (const std::int64_t batch : {3, 8, 33})
    add(table, {f32, {batch, 2, 3100}, {batch, 3100, 1}, Dims{batch, 1, 1}});
}

void add_tiny_batches(Table& table) {
  for (const std::int64_t side : {1, 2, 3, 4, 8, 12, 17, 32}) {
    const Dims shape{1500 / (side * side) + 2, side, side};
    add(table, {f32, shape, shape});
    add(table, {f64, shape, shape, shape, varied(), left, left, left});
  }
  // Enough for a GPU's tiles to hold several.
  add(table, {f32, {7001, 2, 2}, {7001, 2, 2}, Dims{2}});
  add(table, {bf16, {3301, 3, 5}, {3301, 5, 2}, {}, varied(), left, {.order = {0, 2, 1}}});
  add(table, {f32, {41, 43, 2, 3}, {41, 43, 3, 3}, {}, varied(), {.pad = 1}, {}, {.pad = 1}});
}

void add_short_sums(Table& table) {
  for (const std::int64_t n : {127, 128, 129, 257, 4099}) {
    add(table, {f32, {1, 3}, {3, n}, Dims{n}});
    add(table, {f32, {5, 4}, {4, n}, Dims{5, 1}});
  }
  for (const DType type : floating_dtypes) {
    add(table, {type, {17, 1}, {1, 523}, Dims{17, 523}, special(50)});
    add(table, {type, {523, 5}, {5, 3}, Dims{3}});
  }
  for (const Layout& layout : unusual_layouts())
    add(table,
        {f32, {3, 3, 7}, {3, 7, 301}, Dims{3, 3, 301}, varied(), layout, layout, layout, layout});
}

void add_images(Table& table) {
  // Lines that are shorter and longer than a group, and terms whose lines are whole chunks.
  for (const std::int64_t width : {5, 14, 33, 131})
    add_with_gradients(
        table,
        {.x = {3, 3, 11, width}, .weight = {3, 1, 3, 3}, .padding = 1, .groups = 3, .bias = true});
  add_with_gradients(table, {.x = {2, 3, 32, 64}, .weight = {5, 3, 1, 1}, .bias = true});
  add_with_gradients(table, {.x = {6, 3, 37, 41}, .weight = {3, 3, 1, 1}});
  add_with_gradients(table, {.op = "conv1d", .x = {3, 2, 2048}, .weight = {2, 2, 5}, .padding = 2});
  add_with_gradients(table, {.x = {1, 120, 5, 6}, .weight = {2, 120, 3, 3}, .padding = 1});
  // More terms than a chunk, in the phases of a stride.
  table.push_back(
      conv_case(
          Convolution{.x = {1, 2, 9, 21}, .weight = {85, 2, 5, 5}, .stride = {1, 2}, .padding = 2}
              .gradient("x"))
          .tag("thin"));
  const auto depthwise = [&](DType type, const Layout& layout, std::int64_t stride) {
    add_with_gradients(table, {.dtype = type,
                               .x = {1, 35, 9, 12},
                               .weight = {35, 1, 3, 3},
                               .stride = stride,
                               .padding = 1,
                               .groups = 35,
                               .bias = true,
                               .x_layout = layout,
                               .y_layout = layout});
  };
  for (const DType type : floating_dtypes) {
    depthwise(type, {}, 2);
    depthwise(type, channels_last, 1);
  }
  depthwise(f32, channels_last, 2);
}

void add_large_thin(Table& table) {
  // A GPU's join takes two launches, and a team has many tiny products.
  add(table, {f32, {8, 4200000}, {4200000, 1}});
  add(table, {f32, {800001, 2, 2}, {800001, 2, 2}, Dims{2}});
  add(table, {bf16, {3000, 2056}, {2056}, {}, varied(), left});
  // The totals of all the outputs would not fit in scratch. Row i of a holds i mod 7.
  table.push_back(matmul_case({.dtype = f64,
                               .a = {13000001, 1025},
                               .b = {1025},
                               .values = steps(0, 1, 1, 7),
                               .a_layout = {.broadcast = {1}},
                               .b_values = constant(1)})
                      .gives(steps(0, 1025, 1, 7))
                      .tag("thin"));
}

void add_rows(Table& table) {
  const auto row = [&](DType type, const Dims& a, const Dims& b, const Layout& a_layout = {},
                       const Layout& b_layout = {}) {
    table.push_back(
        matmul_case({type, a, b, {}, normal(), a_layout, b_layout}).tag("thin").extra_row());
  };
  for (const Layout& layout : {Layout{}, left}) {
    row(f32, {4099, 4099}, {4099}, layout);
    row(f32, {16384, 16384}, {16384}, layout);
    row(f64, {8192, 8192}, {8192}, layout);
    row(f32, {4, 8192}, {8192, 8192}, {}, layout);
    row(f32, {16, 4096}, {4096, 8192}, {}, layout);
  }
  row(f32, {512, 512}, {512});
  row(f32, {64, 1048576}, {1048576});
  row(f32, {8192, 1}, {1, 8192});
  row(f32, {64, 5}, {5, 40960});
  row(f32, {5, 64}, {64, 40960}, left);
  for (const std::int64_t side : {2, 8, 16, 32}) {
    const Dims shape{two_to(24) / (side * side), side, side};
    row(f32, shape, shape);
  }

  for (const Convolution& conv : std::vector<Convolution>{
           {.x = {64, 3, 128, 128}, .weight = {10, 3, 1, 1}, .bias = true, .values = normal()},
           {.x = {32, 96, 112, 112},
            .weight = {96, 1, 3, 3},
            .stride = 2,
            .padding = 1,
            .groups = 96,
            .values = normal()},
           {.x = {32, 384, 14, 14},
            .weight = {384, 1, 7, 7},
            .padding = 3,
            .groups = 384,
            .values = normal()},
           {.x = {32, 144, 56, 56},
            .weight = {144, 1, 3, 3},
            .padding = 1,
            .groups = 144,
            .values = normal(),
            .x_layout = channels_last,
            .y_layout = channels_last}}) {
    for (const Convolution& each : {conv, conv.gradient("x"), conv.gradient("w")})
      table.push_back(conv_case(each).tag("thin").extra_row());
  }
}

}  // namespace

void add_thin_cases(Table& table) {
  add_few_rows(table);
  add_long_sums(table);
  add_tiny_batches(table);
  add_short_sums(table);
  add_images(table);
  add_large_thin(table);
  add_rows(table);
}

}  // namespace ulpzero::conformance
