// bincount and histogram, round the numbers of bins at which counters move, and at the bins' edges.
#include <cmath>

#include <ulpzero/tests/conformance/compaction/compaction.hpp>
#include <ulpzero/tests/conformance/elements.hpp>

namespace ulpzero::conformance {
namespace {

Call bins_of(DType type, const Dims& shape, const Values& values, const Layout& layout = {}) {
  return {"bincount", type, shape, {}, layout, values};
}

Call samples(DType type, const Dims& shape, const Values& values, const Layout& layout = {}) {
  return {"histogram", type, shape, {}, layout, values};
}

Operand weights(DType type, const Values& values = varied(), const Layout& layout = {}) {
  return {type, {}, layout, values};
}

void add_counting_types(Table& table) {
  for (const DType type : all_dtypes) {
    table.push_back(even_histogram(samples(type, {5003}, special(3)), 37, -3, 200));
    table.push_back(even_histogram(samples(type, {2 * edge_count}, edges()), 6, -1, 2));
    table.push_back(edged_histogram(samples(type, {5003}, special(3)), {type, {41}, {}, varied()}));
    table.push_back(
        edged_histogram(samples(f32, {999}, uniform(-2, 12)), {type, {20}, {}, uniform(0, 9)}));
    if (!is_floating(type)) {
      table.push_back(counting_bins(bins_of(type, {5003}, uniform(0, 150)), 151));
      table.push_back(counting_bins(bins_of(type, {700}, zipf(40)), 40, weights(f32)));
      continue;
    }
    for (const Values& values : {varied(), special(20), subnormal(), rare(0, 0, 1)}) {
      table.push_back(counting_bins(bins_of(i64, {3001}, zipf(600)), 600, weights(type, values)));
    }
    table.push_back(even_histogram(samples(f32, {3001}, special(9)), 20, -4, 4, weights(type)));
    table.push_back(edged_histogram(samples(f32, {3001}, special(9)), {f64, {30}, {}, normal()},
                                    weights(type)));
  }
}

void add_sizes(Table& table) {
  std::vector<std::int64_t> lengths = round_powers_of_two(6, 15);
  lengths.insert(lengths.end(), {0, 1, 2});
  for (const std::int64_t n : lengths) {
    table.push_back(counting_bins(bins_of(i32, {n}, uniform(0, 9)), 9));
    table.push_back(even_histogram(samples(f32, {n}, normal()), 9, -2, 2));
  }
  // One more counter than there are bins is kept.
  for (const std::int64_t bins :
       {1, 2, 255, 256, 511, 512, 1023, 1024, 4095, 4096, 6143, 6144, 8191, 8192, 100003}) {
    table.push_back(counting_bins(bins_of(i32, {70001}, uniform(0, bins)), bins));
    table.push_back(counting_bins(bins_of(i32, {40001}, constant(double(bins - 1))), bins));
  }
  for (const std::int64_t bins : {100, 50000}) {
    table.push_back(counting_bins(bins_of(i32, {300007}, zipf(bins)), bins));
    table.push_back(counting_bins(bins_of(i32, {300007}, steps(0, 1, 3001, bins)), bins));
    table.push_back(even_histogram(samples(f32, {100003}, special(9)), bins, -1, 7));
    table.push_back(edged_histogram(samples(f32, {40001}, normal()), {f32, {bins}, {}, normal()}));
    table.push_back(counting_bins(bins_of(i32, {70001}, zipf(bins)), bins, weights(f32)));
  }
  table.push_back(counting_bins(bins_of(i32, {0}, constant(0)), 0));
  table.push_back(counting_bins(bins_of(i32, {3, 0}, constant(0)), 4, weights(f32)));
  table.push_back(counting_bins(bins_of(i32, {}, constant(2)), 4));
  table.push_back(counting_bins(bins_of(i32, {}, constant(2)), 4, weights(f32)));
  table.push_back(edged_histogram(samples(f32, {0}, normal()), {f32, {4}, {}, normal()}));
  table.push_back(edged_histogram(samples(f32, {99}, normal()), {f32, {2}, {}, normal()}));
  table.push_back(even_histogram(samples(f32, {99}, normal()), 3, 50, 60, weights(f32)));
}

/// Every edge of an even histogram, and the numbers on each side of it.
void add_edges(Table& table) {
  struct Range {
    double low;
    double high;
    std::int64_t bins;
  };
  for (const Range& range : {Range{0, 1, 10},
                             {-0.7, 3.3, 1000},
                             {0.1, 0.7, 4999},
                             {1, 1 + 0x3p-40, 767},
                             {-1e15 - 4000, -1e15, 1001},
                             {-8e307, 9e307, 3},
                             {0, 1e-305, 333},
                             {5, 5, 7}}) {
    for (const DType type : {f32, f64}) {
      Case c = even_histogram(samples(type, {range.bins + 1, 3}, constant(0)), range.bins,
                              range.low, range.high);
      c.inputs[0].edit = [range](const Tensor& x) {
        std::int64_t position = 0;
        for (const double edge : even_edges(range.low, range.high, range.bins)) {
          const Bits bits = encode(x.dtype, edge);
          for (const Bits near : {bits - 1, bits, bits + 1}) Elements(x).store(position++, near);
        }
      };
      table.push_back(c.tag("at_edges"));
    }
  }
  Case endless = edged_histogram(samples(f32, {999}, special(2)), {f32, {6}, {}, normal()});
  endless.inputs[1].edit = [](const Tensor& bounds) {
    sort_rows(bounds);
    Elements(bounds).store(0, encode(f32, -HUGE_VAL));
    Elements(bounds).store(5, encode(f32, HUGE_VAL));
  };
  table.push_back(endless.tag("infinite_edges"));
}

void add_counting_layouts(Table& table) {
  std::vector<Layout> layouts = unusual_layouts();
  layouts.insert(layouts.end(), {{.broadcast = {0}}, {.broadcast = {0, 1}}});
  for (const Layout& layout : layouts) {
    for (const Dims& shape : {Dims{90, 23}, Dims{3, 1001}}) {
      table.push_back(counting_bins(bins_of(i32, shape, zipf(50), layout), 50));
      table.push_back(counting_bins(bins_of(i32, shape, zipf(50), layout), 50, weights(f32)));
      table.push_back(even_histogram(samples(f32, shape, normal(), layout), 11, -1, 2));
      table.push_back(even_histogram(samples(f32, shape, normal(), layout), 11, -1, 2,
                                     weights(f32, varied(), layout)));
    }
  }
  const Layout backwards{.step = 3, .flip = {0}};
  for (const std::optional<Operand>& weighed : {std::optional<Operand>(), {weights(f32)}}) {
    table.push_back(
        counting_bins({"bincount", i32, {700}, {}, {}, zipf(50), backwards}, 50, weighed));
    table.push_back(edged_histogram({"histogram", f32, {700}, {}, {}, normal(), backwards},
                                    {f32, {9}, backwards, normal()}, weighed));
  }
}

void add_large_counts(Table& table) {
  table.push_back(counting_bins(bins_of(i32, {two_to(22) + 1}, zipf(two_to(26))), two_to(26) + 1));
  table.push_back(even_histogram(samples(f32, {4099, 4097}, special(99), {.left = true}), 70001, -9,
                                 9, weights(f32)));

  for (const std::int64_t n : huge_marks) {
    const auto mark = static_cast<double>(n);
    table.push_back(counting_bins(bins_of(u8, {n + 9}, window(0, 1, n + 1, 2)), 2)
                        .gives(steps(mark + 7, -mark - 5, 1, 2)));
    table.push_back(counting_bins(bins_of(i64, {6}, steps(mark - 1, 1, 1, 3)), n + 9)
                        .gives(window(0, 2, n - 1, 3)));
    table.push_back(
        even_histogram(samples(f32, {n / 2 + 1, 2}, constant(1), {.broadcast = {0}}), 2, 0, 1)
            .gives(steps(0, mark + 2, 1, 2)));
    table.push_back(edged_histogram(samples(f32, {n / 2 + 1, 2}, constant(1.5), {.broadcast = {0}}),
                                    {f32, {3}, {}, steps(0, 1, 1, 3)})
                        .gives(steps(0, mark + 2, 1, 2)));
    table.push_back(counting_bins(bins_of(i64, {6}, steps(mark - 1, 1, 1, 3)), n + 9,
                                  weights(DType::float16, constant(3)))
                        .gives(window(0, 6, n - 1, 3)));
  }
}

}  // namespace

void add_counting_cases(Table& table) {
  add_counting_types(table);
  add_sizes(table);
  add_edges(table);
  add_counting_layouts(table);
  add_large_counts(table);
}

}  // namespace ulpzero::conformance
