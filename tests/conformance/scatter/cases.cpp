// take_along_axis and the scatters, over what decides between their schedules: few or many lines,
// short or long ones, indices that repeat across columns, and few or many destinations.
#include <ulpzero/tests/conformance/scatter/scatter.hpp>

namespace ulpzero::conformance {
namespace {

using enum ScatterReduction;

Call named(const char* op, Call call) {
  call.op = op;
  return call;
}

void add_scatters(Table& table, const Call& call, const Operand& indices) {
  table.push_back(scattering(named("scatter", call), indices));
  table.push_back(scattering(named("scatter_reduce", call), indices,
                             {.reduce = call.dtype == DType::boolean ? max : sum}));
}

void add_each(Table& table, const Call& call, const Operand& indices) {
  table.push_back(taking_along(named("take_along_axis", call), indices));
  add_scatters(table, call, indices);
}

void add_every_type(Table& table) {
  const Layout across{.broadcast = {1}};
  for (const DType type : all_dtypes) {
    add_each(table, {"", type, {5, 70}, 1, {}, special(2)}, anywhere({5, 21}, 70));
    add_each(table, {"", type, {300}, 0}, anywhere({900}, 300, i32));
    add_each(table, {"", type, {40, 64}, 0}, anywhere({90, 64}, 40, i64, across));
    for (const ScatterReduction reduce : {sum, mean, min, max}) {
      if (reduce == mean ? !is_floating(type) : reduce == sum && type == DType::boolean) continue;
      for (const bool self : {true, false}) {
        const ScatterReduceOptions options{.reduce = reduce, .include_self = self};
        table.push_back(scattering({"scatter_reduce", type, {150, 3}, 0, {}, special(8)},
                                   {i32, {700, 3}, {}, zipf(150)}, options));
        table.push_back(scattering({"scatter_reduce", type, {30, 37}, 0},
                                   anywhere({50, 37}, 30, i64, across), options));
      }
    }
  }
  for (const ScatterReduction reduce : {sum, mean, min, max}) {
    for (const Values& values : {rare(0, 0, 1), subnormal()}) {
      table.push_back(scattering({"scatter_reduce", f32, {60}, 0, {}, values}, anywhere({90}, 60),
                                 {.reduce = reduce}));
    }
  }
}

void add_axes_and_layouts(Table& table) {
  const Dims shape{7, 12, 8};
  const std::vector<Layout> layouts{
      {.left = true}, {.order = {1, 2, 0}, .pad = 1}, {.step = 2, .flip = {0, 2}}};
  for (const int axis : {0, 1, -1}) {
    const int along = (axis + 3) % 3;
    Dims taken = shape;
    taken[along] = 67;
    const std::int64_t length = shape[along];
    for (const Layout& layout : layouts) {
      add_each(table, {"", f32, shape, axis, layout}, anywhere(taken, length));
      add_each(table, {"", f32, shape, axis, {}, varied(), layout}, anywhere(taken, length));
      add_each(table, {"", f32, shape, axis}, anywhere(taken, length, i32, layout));
    }
    for (const Dims& repeated : {Dims{0}, {1}, {2}, {0, 2}, {1, 2}}) {
      add_each(table, {"", f32, shape, axis},
               anywhere(taken, length, i64, {.broadcast = repeated}));
    }
    add_each(table, {"", f32, shape, axis, {.broadcast = {0, 1, 2}}}, anywhere(taken, length));
  }
  for (const Layout& layout : unusual_layouts()) {
    add_scatters(table, {"", f32, {3, 30, 32}, 1, layout, varied(), layout},
                 anywhere({3, 70, 32}, 30, i32, {.broadcast = {2}}));
  }
  add_each(table, {"", f32, {2, 3, 2, 2, 5, 2, 3, 2}, 4, {.pad = 1}, varied(), {.left = true}},
           anywhere({2, 3, 2, 2, 65, 2, 3, 2}, 5, i32, {.pad = 1}));
}

/// Lines too long to search, whose destinations a GPU claims. Many elements tie for each.
void add_extremes(Table& table) {
  const auto add = [&](const Call& call, const Operand& indices) {
    table.push_back(scattering(call, indices, {.reduce = max}));
    table.push_back(scattering(call, indices, {.reduce = min, .include_self = false}));
  };
  const char* const op = "scatter_reduce";
  for (const Layout& layout : {Layout{.left = true}, Layout{.step = 2, .flip = {1, 2}}}) {
    add({op, f32, {3, 40, 5}, 1, layout, special(4)}, anywhere({3, 67, 5}, 40));
    add({op, f32, {3, 40, 5}, 1, {}, special(4), layout}, anywhere({3, 67, 5}, 40));
    add({op, f32, {3, 40, 5}, 1, {}, special(4)}, anywhere({3, 67, 5}, 40, i32, layout));
  }
  add({op, i32, {4, 1}, 1, {}, uniform(-3, 3)}, anywhere({4, 9001}, 1));
  add({op, f32, {two_to(21) + 1}, 0}, {i64, {two_to(22) + 3}, {}, zipf(two_to(21))});
  add({op, DType::float16, {300001, 9}, 1}, anywhere({300001, 11}, 9));
}

void add_shapes(Table& table) {
  const std::string take = "take_along_axis";
  table.push_back(taking_along({take, f32, {6, 9, 4}, 1}, anywhere({1, 30, 1}, 9)));
  table.push_back(taking_along({take, f32, {1, 9, 4}, 1}, anywhere({6, 30, 1}, 9)));
  table.push_back(taking_along({take, f32, {1, 1, 9}}, anywhere({6, 5, 30}, 9)));
  table.push_back(taking_along({take, f32, {0, 9}}, anywhere({1, 4}, 9)));
  table.push_back(taking_along({take, f32, {1, 9}}, anywhere({0, 4}, 9)));

  // Indices that cover only a corner of the source and of the output.
  for (const std::int64_t count : {5, 70}) {
    const std::size_t first = table.size();
    add_scatters(table, {"", f32, {6, 20, 9}, 1}, anywhere({4, count, 1}, 20));
    for (std::size_t i = first; i < table.size(); ++i) table[i].inputs[0].shape = {5, 80, 3};
  }
  add_each(table, {"", f32, {1}, 0}, anywhere({1}, 1));
  add_each(table, {"", f32, {4, 1}, 1}, anywhere({4, 70}, 1));
  add_each(table, {"", f32, {4, 70}, 1}, anywhere({4, 1}, 70));
  add_each(table, {"", f32, {10, 4}, 0}, anywhere({0, 4}, 10));
  add_each(table, {"", f32, {10, 0}, 0}, anywhere({7, 0}, 10));
  add_each(table, {"", f32, {0, 4}, 0}, anywhere({0, 4}, 0));
}

void add_lines(Table& table) {
  for (const std::int64_t count : {3, 63, 64, 65}) {
    add_scatters(table, {"", f32, {700, 19}, 1}, anywhere({700, count}, 19));
  }
  for (const std::int64_t lines : {63, 64, 65, 130}) {
    add_scatters(table, {"", f32, {19, lines}, 0}, anywhere({30, lines}, 19));
  }
  add_scatters(table, {"", f32, {3, 5000}, 1}, anywhere({3, 20011}, 5000));
  add_scatters(table, {"", f32, {5000, 3}, 0}, {i32, {20011, 3}, {}, zipf(5000)});
  add_scatters(table, {"", f32, {3, 90}, 1}, {i32, {3, 40000}, {}, constant(-1)});
  add_scatters(table, {"", f32, {300, 16}, 0}, anywhere({40000, 16}, 300, i32, {.broadcast = {1}}));
  // Far more destinations than indices, which crowd both ends of each line.
  add_scatters(table, {"", f32, {5, 70000}, 1}, {i64, {5, 900}, {}, uniform(-200, 200)});
  add_scatters(table, {"", f32, {9000, 16}, 0},
               {i64, {300, 16}, {.broadcast = {1}}, uniform(-50, 50)});
}

/// 11 to 15 at (0, 1, 1, 1, 2) into 1 to 9.
void add_repeated(Table& table) {
  Operand indices{i64, {5}, {}, window(0, 1, 1, 3)};
  indices.edit = [](const Tensor& tensor) { Elements(tensor).store(4, 2); };
  Case c = scattering({"scatter", f32, {9}, 0, {}, steps(1, 1, 1, 9)}, indices);
  c.inputs[0].values = steps(11, 1, 1, 5);
  c.spot = [](std::int64_t i) {
    return encode(f32, std::array{11, 14, 15, 4, 5, 6, 7, 8, 9}.at(static_cast<std::size_t>(i)));
  };
  table.push_back(c.tag("last_wins"));
}

void add_large(Table& table) {
  add_each(table, {"", f32, {two_to(24) + 1}, 0}, anywhere({two_to(21) + 1}, two_to(24), i32));
  add_each(table, {"", DType::bfloat16, {70001, 50}, 1}, anywhere({70001, 67}, 50));
  add_each(table, {"", DType::float64, {9, two_to(20) + 3}, 0}, anywhere({5, two_to(20) + 3}, 9));
  add_scatters(table, {"", f32, {2, 70001, 12}, 1},
               anywhere({2, 140001, 12}, 70001, i32, {.broadcast = {2}}));
}

void add_past(Table& table, std::int64_t n) {
  constexpr DType byte = DType::uint8;
  const auto ones_into_twos = [](Case c) {
    c.inputs[0].values = constant(1);
    return c;
  };
  const Operand astride{i64, {90}, {}, steps(static_cast<double>(n - 1), 1, 1, 3)};
  table.push_back(
      ones_into_twos(scattering({"scatter", byte, {n + 9}, 0, {}, constant(2)}, astride))
          .gives(window(2, 1, n - 1, 3)));
  table.push_back(
      ones_into_twos(scattering({"scatter_reduce", byte, {n + 9}, 0, {}, constant(2)}, astride))
          .gives(window(2, 32, n - 1, 3)));
  const std::int64_t rows = n / 65536 + 3;
  // Each line of 65536 gets 40 ones at its last element.
  for (const char* const op : {"scatter", "scatter_reduce"}) {
    Case c = ones_into_twos(scattering({op, byte, {rows, 65536}, 1, {}, constant(2)},
                                       {i32, {rows, 40}, {}, constant(-1)}));
    c.spot = [last = c.op == "scatter" ? 1U : 42U](std::int64_t i) {
      return i % 65536 == 65535 ? last : 2U;
    };
    table.push_back(c);
  }
  Case ungrouped =
      ones_into_twos(scattering({"scatter_reduce", byte, {rows, 65536}, 1, {}, constant(2)},
                                {i32, {rows, 4100}, {}, constant(-1)}));
  ungrouped.spot = [](std::int64_t i) { return i % 65536 == 65535 ? (2U + 4100) % 256 : 2U; };
  table.push_back(ungrouped);
  Case claimed = scattering({"scatter_reduce", byte, {rows, 65536}, 1, {}, constant(2)},
                            {i32, {rows, 8200}, {}, constant(-1)}, {.reduce = min});
  claimed.spot = [](std::int64_t i) { return i % 65536 == 65535 ? 1U : 2U; };
  table.push_back(ones_into_twos(claimed));
  table.push_back(ones_into_twos(scattering({"scatter", byte, {rows, 65536}, 0, {}, constant(2)},
                                            {i32, {40, 65536}, {.broadcast = {1}}, constant(-3)}))
                      .gives(window(2, 1, n, 65536)));
  table.push_back(taking_along({"take_along_axis", byte, {rows, 7}, 1, {}, steps(0, 1, 1, 7)},
                               {i32, {1, 65541}, {}, steps(0, 1, 1, 7)})
                      .gives(steps(0, 1, 1, 7)));
}

}  // namespace

void add_scatter_cases(Table& table) {
  add_every_type(table);
  add_axes_and_layouts(table);
  add_extremes(table);
  add_shapes(table);
  add_lines(table);
  add_repeated(table);
  add_large(table);
  for (const std::int64_t n : huge_marks) add_past(table, n);
}

}  // namespace ulpzero::conformance
