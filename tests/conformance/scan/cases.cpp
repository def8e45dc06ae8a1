// The scans over the shapes, layouts and values at which the schedule may change form.
#include <limits>

#include <ulpzero/tests/conformance/scan/scan.hpp>

namespace ulpzero::conformance {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

constexpr const char* sum = "cumulative_sum";
constexpr const char* prod = "cumulative_prod";
constexpr const char* max = "cumulative_max";
constexpr const char* min = "cumulative_min";

constexpr ScanOptions exclusive{.exclusive = true};
constexpr ScanOptions reverse{.reverse = true};
constexpr ScanOptions both{.exclusive = true, .reverse = true};

struct Geometry {
  Dims shape;
  int axis;
};

/// Short, middling and long rows, then columns. The last of each is cut into chunks.
std::vector<Geometry> forms() {
  return {{{301, 4}, 1}, {{67, 29}, -1}, {{5, 2512}, 1}, {{41008}, 0},
          {{3, 700}, 0}, {{300, 24}, 0}, {{9001, 3}, 0}, {{1400, 33}, 0}};
}

Case of(const std::string& op, DType type, const Geometry& g, const ScanOptions& options = {},
        const Layout& layout = {}, const Layout& out = {}) {
  const Values values = op == prod ? near_one() : varied();
  return scanning({op, type, g.shape, g.axis, layout, values, out}, options);
}

Case of(const std::string& op, DType type, const Geometry& g, const Values& values,
        const ScanOptions& options) {
  return scanning({op, type, g.shape, g.axis, {}, values}, options);
}

void add_every_operator(Table& table) {
  for (const std::string& op : scan_family().operators) {
    for (const DType type : all_dtypes) {
      int turn = 0;
      for (const Geometry& g : forms()) {
        table.push_back(of(op, type, g));
        table.push_back(of(op, type, g, std::array{exclusive, reverse, both}.at(turn++ % 3)));
      }
      table.push_back(of(op, type, {{400, 2}, 1}, special(2), {}));
      table.push_back(of(op, type, {{200, 1}, 1}, special(1), {}));
      table.push_back(of(op, type, {{60, 80}, 1}, special(20), both));
      table.push_back(of(op, type, {{70, 60}, 0}, special(20), exclusive));
      if (!is_floating(type)) continue;
      table.push_back(of(op, type, {{30, 5}, 1}, subnormal(), {}));
      table.push_back(of(op, type, {{100, 6}, 1}, rare(0, 0, 1), exclusive));
    }
    for (const Geometry& g : forms()) table.push_back(of(op, f32, g, both).in_place(0));
    table.push_back(of(op, DType::int64, {{2, 40001}, 1}, exclusive).in_place(0));
    table.push_back(of(op, f32, {{3, 40000}, 1}, special(9000), {}));
    table.push_back(of(op, f32, {{0, 10}, 1}));
    table.push_back(of(op, f32, {{10, 0}, 1}, both));
  }
}

void add_lengths(Table& table) {
  std::vector<std::int64_t> lengths{1, 2, 3, 4, 5, 6, 12, 21, 48, 100, 1000, 3136, 50257};
  for (const std::int64_t n : round_powers_of_two(3, 17)) lengths.push_back(n);
  for (const std::int64_t n : lengths) {
    const std::int64_t many = 6000 / n + 2;
    table.push_back(of(sum, f32, {{many, n}, 1}));
    table.push_back(of(sum, DType::float64, {{many - 1, n}, -1}, exclusive));
    table.push_back(of(sum, DType::bfloat16, {{many - 1, n}, -1}, reverse));
    table.push_back(of(sum, DType::int32, {{many - 1, n}, -1}));
    table.push_back(of(sum, f32, {{n, many}, 0}));
    if (n < 3000) table.push_back(of(sum, f32, {{n, (many / 16 + 1) * 16}, 0}, both));
  }
  // Enough chunks for three tiers of totals.
  table.push_back(of(sum, f32, {{two_to(20) + two_to(18) + 5}, 0}));
  table.push_back(of(sum, f32, {{20011, 32}, 0}, exclusive));
  // Enough rows that each is scanned whole, in several steps.
  table.push_back(of(sum, f32, {{70, 9000}, 1}, exclusive));
  table.push_back(of(sum, f32, {{230, 4100}, 0}));
}

void add_layouts(Table& table) {
  const std::vector<Layout> either{{.left = true}, {.offset = 1}, {.pad = 1},
                                   {.pad = 16},    {.step = 2},   {.flip = {0}}};
  for (const Geometry& g : forms()) {
    for (const Layout& layout : either) {
      table.push_back(of(sum, f32, g, {}, layout));
      table.push_back(of(sum, f32, g, exclusive, {}, layout));
      table.push_back(of(sum, DType::float16, g, reverse, layout, layout));
    }
    for (int axis = 0; axis < g.shape.size(); ++axis) {
      table.push_back(of(sum, f32, g, {}, {.broadcast = {axis}}));
    }
  }
  for (const Geometry& g : {Geometry{{700, 8, 4}, 1},
                            {{900, 3, 3}, 1},
                            {{5, 1001, 3}, 1},
                            {{3, 9001, 12}, 1},
                            {{3, 21, 260}, 1},
                            {{9, 11, 40}, 2},
                            {{50, 1, 70}, 1},
                            {{1, 77, 1}, 1},
                            {{1}, 0},
                            {{2, 3, 2, 3, 2, 3, 2, 5}, -5}}) {
    table.push_back(of(sum, f32, g));
    table.push_back(of(sum, f32, g, both, {.left = true, .pad = 1}, {.pad = 1}));
    table.push_back(of(max, DType::int32, g, exclusive, {.left = true}, {.left = true}));
  }
}

void add_closed_forms(Table& table) {
  constexpr std::int64_t n = 70000;
  const Geometry row{{n}, 0};
  table.push_back(of(sum, f32, row, constant(-0.0), {}).gives(constant(-0.0)));
  table.push_back(of(sum, f32, row, constant(-0.0), exclusive).gives(window(-0.0, 0, 0, 1)));
  table.push_back(of(sum, f32, row, constant(1), both).gives(steps(n - 1, -1, 1, n)));
  table.push_back(of(sum, DType::boolean, row, constant(1), {}).gives(steps(1, 1, 1, n)));
  table.push_back(of(prod, f32, row, constant(-1), exclusive).gives(steps(1, -2, 1, 2)));
  table.push_back(of(max, f32, row, window(1, nan, 40000, 1), {}).gives(window(1, nan, 40000, n)));
  table.push_back(of(min, f32, row, constant(0), exclusive).gives(window(0, infinity, 0, 1)));
  // Random values settle on their extreme early. These find a new one at every place.
  for (const DType type : {f32, DType::int32}) {
    table.push_back(of(max, type, row, steps(-n, 2, 1, n), {}).gives(steps(-n, 2, 1, n)));
    table.push_back(of(min, type, row, steps(-n, 2, 1, n), reverse).gives(steps(-n, 2, 1, n)));
  }
}

void add_large(Table& table) {
  for (const std::string& op : scan_family().operators) {
    for (const Geometry& g : {Geometry{{two_to(23) + 1}, 0},
                              {{70001, 65}, 1},
                              {{600, 20001}, 1},
                              {{65, 70001}, 0},
                              {{70001, 68}, 0},
                              {{70001, 17, 4}, 1}}) {
      table.push_back(of(op, f32, g));
    }
    table.push_back(of(op, DType::float64, {{1100, 4100}, 1}, both).in_place(0));
    table.push_back(of(op, DType::float16, {{2051, 4099}, 1}, reverse, {.left = true}));
    table.push_back(of(op, DType::int32, {{3, 2000003}, 1}, exclusive));
    // Narrow types take longer chunks, to keep their scratch small.
    table.push_back(of(op, DType::uint8, {{300007, 48}, 0}));
  }
  table.push_back(of(sum, f32, {{2100, 20000}, 0}, exclusive));
  // Over 65,535 chunks on a GPU, so that chained teams loop under the k80 limits.
  table.push_back(of(sum, DType::float64, {{two_to(24) + 300, 9}, 0}).in_place(0));
}

void add_huge(Table& table) {
  const Values ramp = steps(0, 1, 1, 1000003);
  table.push_back(of(sum, f32, {{309504, 1, 16384}, 1}, ramp, {}).gives(ramp));
  table.push_back(of(sum, DType::float64, {{29, 150039552}, 1}, constant(1), {})
                      .in_place(0)
                      .gives(steps(1, 1, 1, 150039552)));
  for (const std::int64_t n : huge_marks) {
    table.push_back(
        scanning({sum, DType::int32, {n + 9}, 0, {.broadcast = {0}}, constant(3)}, exclusive)
            .gives(steps(0, 3, 1, n + 9)));
    table.push_back(of(max, DType::uint8, {{n + 16}, 0}, window(1, 7, 5, 1), reverse)
                        .in_place(0)
                        .gives(window(1, 7, 0, 6)));
    table.push_back(of(sum, f32, {{n / 2 + 3, 2}, 0}, window(0, 5, n - 2, 2), {})
                        .in_place(0)
                        .gives(window(0, 5, n - 2, 8)));
  }
}

}  // namespace

void add_scan_cases(Table& table) {
  add_every_operator(table);
  add_lengths(table);
  add_layouts(table);
  add_closed_forms(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
