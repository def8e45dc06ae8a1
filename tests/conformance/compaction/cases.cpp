// compress, nonzero and unique round the ends of words, tiles and chunks, with masks of every
// density.
#include <ulpzero/tests/conformance/compaction/compaction.hpp>

namespace ulpzero::conformance {
namespace {

void add_every_type(Table& table) {
  for (const DType type : all_dtypes) {
    table.push_back(compressing({"compress", type, {9001}, {}, {}, special(2)}, {one_in(2)}));
    table.push_back(compressing({"compress", type, {40, 32}, 0, {}, special(2)}, {one_in(2)}));
    table.push_back(compressing({"compress", type, {5, 70, 3}, 1}, {one_in(3)}));
    for (const Values& values : {special(1), edges(), one_in(5)}) {
      table.push_back(finding_nonzero({"nonzero", type, {3, 3001}, {}, {}, values}));
    }
    for (const Values& values : {special(2), edges(3), rare(0, 1, 3)}) {
      const Call call{"unique", type, {4500}, {}, {}, values};
      table.push_back(finding_unique(call, all_wanted));
      table.push_back(finding_unique(call, {.counts = true, .equal_nan = false}));
    }
    table.push_back(finding_unique({"unique", type, {100}, {}, {}, special(1)},
                                   {.inverse = true, .indices = true, .equal_nan = false}));
  }
}

void add_lengths(Table& table) {
  std::vector<std::int64_t> lengths = round_powers_of_two(5, 15);
  lengths.insert(lengths.end(), {0, 1, 2});
  for (const std::int64_t n : lengths) {
    table.push_back(compressing({"compress", f32, {n}}, {constant(1)}, n));
    table.push_back(compressing({"compress", f32, {n}}, {one_in(2)}));
    table.push_back(finding_nonzero({"nonzero", f32, {n}, {}, {}, window(0, 1, n - 1, 1)}, 1));
    if (n > two_to(13)) continue;
    table.push_back(
        finding_unique({"unique", f32, {n}, {}, {}, uniform(0, n / 2 + 1)}, all_wanted));
  }
}

/// Long enough that a chunk has several tiles.
void add_densities(Table& table) {
  constexpr std::int64_t n = 300007;
  for (const Values& mask : {one_in(2), one_in(40), one_in(5000), rare(1, 0, 100),
                             steps(0, 1, 5000, 2), window(0, 1, 123456, 70000)}) {
    table.push_back(compressing({"compress", f32, {n}}, {mask}));
  }
  table.push_back(compressing({"compress", f32, {n}}, {constant(0)}, 0));
  table.push_back(compressing({"compress", f32, {50, 3}, 0}, {constant(0)}, 1));
  table.push_back(finding_nonzero({"nonzero", f32, {1201, 2003}, {}, {}, one_in(300)}, 9000));
  table.push_back(finding_unique({"unique", f32, {n}, {}, {}, constant(2)}, all_wanted, 1));
  table.push_back(finding_unique({"unique", f32, {70001}, {}, {}, zipf(50000)}, all_wanted));
  table.push_back(finding_unique({"unique", f32, {40001}, {}, {}, steps(9, -1, 1, 40001)}));
}

void add_layouts(Table& table) {
  std::vector<Layout> layouts = unusual_layouts();
  layouts.insert(layouts.end(), {{.broadcast = {0}}, {.broadcast = {0, 1}}});
  for (const Layout& layout : layouts) {
    // Rows shorter than a word, and longer than a tile.
    for (const Dims& shape : {Dims{90, 23}, Dims{2, 9001}}) {
      table.push_back(compressing({"compress", f32, shape, {}, layout}, {one_in(2)}));
      table.push_back(compressing({"compress", f32, shape}, {rare(1, 0, 3), layout}));
      table.push_back(finding_nonzero({"nonzero", f32, shape, {}, layout, rare(1, 0, 2)}));
    }
    table.push_back(finding_unique({"unique", f32, {30, 23}, {}, layout, special(2)}, all_wanted));
    const Layout out = layout.broadcast.empty() ? layout : Layout{};
    table.push_back(finding_nonzero({"nonzero", f32, {31, 20}, {}, layout, one_in(2), out}));
    for (const int axis : {0, -1}) {
      table.push_back(compressing({"compress", f32, {31, 20}, axis, layout}, {one_in(2)}));
      table.push_back(compressing({"compress", f32, {30, 20}, axis, layout, varied(), out},
                                  {one_in(2), {.step = 2, .flip = {0}}}));
    }
  }
  const Layout backwards{.step = 3, .flip = {0}};
  table.push_back(compressing({"compress", f32, {700}, {}, backwards, varied(), backwards},
                              {one_in(2), backwards}));
  table.push_back(
      finding_unique({"unique", f32, {700}, {}, backwards, special(2), backwards}, all_wanted));
  table.push_back(finding_unique({"unique", f32, {7, 8, 9}, {}, {}, uniform(0, 99), {.left = true}},
                                 {.inverse = true}));
  table.push_back(finding_unique({"unique", f32, {700}, {}, {}, zipf(99)}, {.indices = true}));
}

void add_ranks(Table& table) {
  for (const Dims& shape : {Dims{}, {1, 1}, {4, 0}, {5, 1, 7}, {2, 3, 2, 1, 2, 3, 2, 5}}) {
    const Layout layout{.left = true, .pad = 1};
    table.push_back(compressing({"compress", f32, shape, {}, layout}, {rare(1, 0, 4)}));
    table.push_back(finding_nonzero({"nonzero", f32, shape, {}, layout, rare(1, 0, 4)}));
    table.push_back(finding_unique({"unique", f32, shape, {}, layout, uniform(0, 9)}, all_wanted));
    for (int axis = 0; axis < shape.size(); axis += 1 + axis) {
      table.push_back(compressing({"compress", f32, shape, axis, layout}, {rare(1, 0, 4)}));
    }
  }
  table.push_back(finding_nonzero({"nonzero", f32, {}, {}, {}, constant(0)}, 0));
  table.push_back(compressing({"compress", f32, {1, 5000, 1}, 1, {.pad = 2}}, {one_in(2)}));
  for (const Dims& shape : {Dims{90}, Dims{90, 4}}) {
    table.push_back(compressing({"compress", f32, shape, 0}, {one_in(2), {}, 70}));
    table.push_back(compressing({"compress", f32, shape, 0}, {one_in(2), {}, 0}));
  }
}

void add_large_and_huge(Table& table) {
  constexpr std::int64_t many = two_to(29) + 5;  // More tasks than a grid of 65,535 has teams.
  table.push_back(compressing({"compress", u8, {many}}, {one_in(3)}, many / 2));
  table.push_back(compressing({"compress", DType::float64, {70001, 9, 7}, 0}, {one_in(2)}));
  table.push_back(finding_nonzero(
      {"nonzero", DType::bfloat16, {4099, 4097}, {}, {.left = true}, one_in(9)}, two_to(21)));
  table.push_back(finding_unique(
      {"unique", DType::int64, {two_to(22) + 1}, {}, {}, zipf(two_to(30))}, all_wanted));

  for (const std::int64_t n : huge_marks) {
    const auto mark = static_cast<double>(n);
    table.push_back(finding_nonzero({"nonzero", u8, {n + 9}, {}, {}, window(0, 1, n - 2, 5)}, 5)
                        .gives(steps(mark - 2, 1, 1, 5)));
    table.push_back(compressing({"compress", u8, {n + 9}, {}, {}, steps(0, 1, 1, 7)},
                                {constant(1), {.broadcast = {0}}}, n + 9)
                        .gives(steps(0, 1, 1, 7)));
    table.push_back(
        finding_unique({"unique", u8, {n + 9}, {}, {}, window(1, 3, n + 1, 2)}, {.counts = true}, 2)
            .gives(steps(1, 2, 1, 2)));
    const std::int64_t rows = n / 65536 + 1;
    table.push_back(
        compressing({"compress", u8, {rows, 65536}, 0, {}, steps(0, 1, 1, 7)}, {constant(1)}, rows)
            .gives(steps(0, 1, 1, 7)));
  }
}

}  // namespace

void add_compaction_cases(Table& table) {
  add_every_type(table);
  add_lengths(table);
  add_densities(table);
  add_layouts(table);
  add_ranks(table);
  add_large_and_huge(table);
}

}  // namespace ulpzero::conformance
