// What matmul's declaration promises. The edges of each form of the schedule have their own files.
#include <ulpzero/tests/conformance/linalg/linalg.hpp>

namespace ulpzero::conformance {
namespace {

struct Shapes {
  Dims a;
  Dims b;
};

/// A dot, a matrix and a vector either way round, tiny batches, a skinny product and a full one.
std::vector<Shapes> each_kind() {
  return {{{1100}, {1100}},         {{37, 70}, {70}},       {{70}, {70, 37}},
          {{19, 3, 4}, {19, 4, 2}}, {{9, 1030}, {1030, 3}}, {{67, 21}, {21, 70}}};
}

Dims last_axis(const Dims& b) { return b.size() == 1 ? Dims{} : Dims{b[b.size() - 1]}; }

void add_types_and_values(Table& table) {
  for (const DType type : floating_dtypes) {
    for (const Shapes& s : each_kind()) {
      const std::int64_t k = s.a[s.a.size() - 1];
      table.push_back(matmul_case({type, s.a, s.b}));
      for (const Values& values : {varied(), special(4 * k), rare(0, 0, 1)})
        table.push_back(matmul_case({type, s.a, s.b, last_axis(s.b), values}));
      table.push_back(matmul_case(
          {.dtype = type, .a = s.a, .b = s.b, .values = subnormal(), .b_values = varied()}));
    }
  }
  // Each product underflows to -0, and so does each chain. Padding with +0 would make it +0.
  for (const DType type : {DType::bfloat16, f32, f64}) {
    const double tiny = type == f64 ? 0x1p-600 : 0x1p-100;
    for (const Shapes& s : each_kind()) {
      table.push_back(matmul_case({.dtype = type,
                                   .a = s.a,
                                   .b = s.b,
                                   .values = constant(-tiny),
                                   .b_values = constant(tiny)})
                          .gives(constant(-0.0)));
    }
  }
  // A float16 total would stop at 2048, and overflow on the way to 0.
  table.push_back(matmul_case({f16, {3, 5000}, {5000, 2}, {}, constant(1)}).gives(constant(5000)));
  table.push_back(matmul_case({.dtype = f16,
                               .a = {3, 64},
                               .b = {64, 2},
                               .values = steps(60000, -120000, 32, 2),
                               .b_values = constant(2)})
                      .gives(constant(0)));
}

void add_chunks(Table& table) {
  for (const std::int64_t k : {1, 2, 1023, 1024, 1025, 2048, 2049, 3072, 5121, 7169}) {
    table.push_back(matmul_case({f32, {k}, {k}}));
    table.push_back(matmul_case({f32, {5, k}, {k, 6}, Dims{6}}));
  }
  table.push_back(matmul_case({f64, {2, 3, 3073}, {2, 3073, 4}, Dims{4}}));
}

void add_broadcasts(Table& table) {
  for (const Shapes& s : std::vector<Shapes>{{{4, 5, 6}, {6, 7}},
                                             {{5, 6}, {4, 6, 7}},
                                             {{3, 1, 5, 6}, {4, 6, 7}},
                                             {{1, 4, 5, 6}, {3, 1, 6, 7}},
                                             {{6}, {3, 4, 6, 7}},
                                             {{3, 4, 5, 6}, {6}},
                                             {{1, 1}, {1, 1}},
                                             {{33, 1}, {1, 35}},
                                             {{2, 1, 2, 1, 2, 3, 2, 3}, {3, 2, 2, 1, 3, 3, 2}},
                                             {{2, 2, 2, 2, 2, 2, 2, 3}, {3}},
                                             {{3}, {2, 2, 2, 2, 2, 2, 3, 2}}}) {
    table.push_back(matmul_case({f32, s.a, s.b}));
    table.push_back(matmul_case({f32, s.a, s.b, Dims{}, varied(), {.pad = 1}, {.left = true}}));
  }
  for (const Dims& bias : {Dims{7}, {1}, {5, 1}, {5, 7}, {4, 1, 1}, {4, 1, 7}, {4, 5, 7}})
    table.push_back(matmul_case({f32, {4, 5, 6}, {6, 7}, bias}));
  table.push_back(matmul_case({f32, {4, 5, 6}, {6}, Dims{4, 1}}));
  table.push_back(matmul_case({f32, {6}, {4, 6, 7}, Dims{4, 1}}));
}

void add_layouts(Table& table) {
  for (const Shapes& s : {Shapes{{35, 40}, {40, 36}}, {{70, 44}, {44, 2}}}) {
    const Product dense{f32, s.a, s.b, Dims{s.a[0], s.b[1]}};
    for (Layout Product::* const operand :
         {&Product::a_layout, &Product::b_layout, &Product::out_layout, &Product::bias_layout}) {
      std::vector<Layout> layouts = unusual_layouts();
      if (operand != &Product::out_layout)
        layouts.insert(layouts.end(), {{.broadcast = {0}}, {.broadcast = {1}}});
      for (const Layout& layout : layouts) {
        Product product = dense;
        product.*operand = layout;
        table.push_back(matmul_case(product));
      }
    }
  }
  // The batch is the fastest axis, as in Kokkos::LayoutLeft.
  table.push_back(matmul_case({f32, {70, 3, 4}, {70, 4, 5}, {}, varied(), left, left, left}));
}

void add_empty(Table& table) {
  for (const Shapes& s : std::vector<Shapes>{
           {{0, 4}, {4, 5}}, {{3, 4}, {4, 0}}, {{0, 3, 4}, {4, 5}}, {{1, 3, 0}, {0, 0, 5}}}) {
    table.push_back(matmul_case({f32, s.a, s.b}));
  }
  for (const DType type : floating_dtypes) {
    for (const Shapes& s : {Shapes{{0}, {0}}, {{2, 70, 0}, {0, 67}}}) {
      table.push_back(matmul_case({type, s.a, s.b}).gives(constant(0)));
      table.push_back(matmul_case({type, s.a, s.b, last_axis(s.b), special(2)}));
    }
  }
}

void add_large(Table& table) {
  table.push_back(matmul_case({f32, {400001, 3, 3}, {400001, 3, 2}, Dims{2}}));
  table.push_back(matmul_case({f64, {70001, 5, 9}, {70001, 9, 1}}));
  table.push_back(matmul_case({f32, {two_to(24) + 1}, {two_to(24) + 1}}));
  table.push_back(matmul_case({f32, {8388609, 3}, {3, 2}}));
  table.push_back(matmul_case({f16, {2, 3}, {3, 8388609}, Dims{2, 1}}));
  table.push_back(matmul_case({DType::bfloat16, {70, 200003}, {200003, 67}}));
}

void add_huge(Table& table) {
  const Layout same{.broadcast = {0}};
  constexpr std::int64_t n = two_to(32) + 1025;
  table.push_back(matmul_case({f64, {n}, {n}, {}, constant(1), same, same}).gives(constant(n)));
  // Row i of a holds i mod 7, so each product shows which row was read, or where it was written.
  const auto by_row = [](const Dims& a, const Dims& b, double scale) {
    return matmul_case({.dtype = f16,
                        .a = a,
                        .b = b,
                        .values = steps(0, 1, a[1], 7),
                        .b_values = constant(scale)});
  };
  table.push_back(by_row({65539, 32768}, {32768}, 0x1p-15).gives(steps(0, 1, 1, 7)));
  table.push_back(by_row({33554433, 64}, {64, 2}, 0x1p-6).gives(steps(0, 1, 2, 7)));
  table.push_back(by_row({65539, 2}, {2, 32769}, 0.5).gives(steps(0, 1, 32769, 7)));
  table.push_back(by_row({131075, 2}, {2, 32769}, 0.5).gives(steps(0, 1, 32769, 7)));
}

}  // namespace

void add_matmul_cases(Table& table) {
  add_types_and_values(table);
  add_chunks(table);
  add_broadcasts(table);
  add_layouts(table);
  add_empty(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
