// Reductions over the shapes and layouts at which a schedule may change form.
#include <utility>

#include <ulpzero/tests/conformance/reduce/reduce.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

struct Geometry {
  Dims shape;
  Axes axis = {};
  Layout layout = {};
  Layout out = {};
};

struct Subject {
  std::string op;
  DType dtype;
};

/// The first shows a wrong order and the second a wrong position. The rest bring the other element
/// widths, two passes and two inputs.
std::vector<Subject> subjects(std::size_t count) {
  const std::vector<Subject> all{{"sum", DType::float32},     {"argmax", DType::float32},
                                 {"var", DType::float64},     {"sum", DType::uint8},
                                 {"vecdot", DType::bfloat16}, {"logsumexp", DType::float32}};
  return {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count)};
}

void add(Table& table, const std::vector<Subject>& subjects, const std::vector<Geometry>& all) {
  for (const auto& [op, dtype] : subjects) {
    for (const Geometry& g : all) {
      Call call{op, dtype, g.shape, g.axis, g.layout, varied(), g.out};
      call.values = telling_values(op, row_length(g.shape, call.axes()));
      table.push_back(reduction(call));
    }
  }
}

void add_every_operator(Table& table) {
  std::vector<Subject> all;
  for (const std::string& op : reduce_family().operators) {
    for (const DType type : all_dtypes) {
      if (reduces(op, type)) all.push_back({op, type});
    }
  }
  add(table, all,
      {{{}},
       {{301, 3}, 1},
       {{67, 29}, -1},
       {{19, 208}, 1},
       {{2, 9001}, 1},
       {{131, 48}, 0},
       {{1501, 3}, 0},
       {{6, 7, 37}, {0, 2}, {.pad = 1}},
       {{70, 9, 11}, {}, {.left = true}}});
}

void add_lengths(Table& table) {
  std::vector<std::int64_t> lengths{1, 2, 3, 4, 5, 6, 12, 20, 24, 48, 100, 1000, 3136, 50257};
  for (const std::int64_t n : round_powers_of_two(3, 17)) lengths.push_back(n);
  for (const std::int64_t n : lengths) {
    const std::int64_t many = 20000 / n + 3;
    add(table, subjects(1), {{{n}}});
    add(table, subjects(n < 5000 ? 5 : 3), {{{many, n}, 1}});
    add(table, subjects(n < 5000 ? 2 : 1), {{{n, many}, 0}});
    if (n < 5000) add(table, subjects(1), {{{n, (many / 8 + 1) * 16}, 0}});
  }
  add(table, subjects(2), {{{two_to(21) + 5}}, {{2, 1000003}, 1}, {{600011, 3}, 0}});
}

void add_forms(Table& table) {
  const Layout left{.left = true};
  add(table, subjects(6),
      {// Narrow columns.
       {{20001, 2}, 0},
       {{20000, 3}, 0},
       {{9000, 4}, 0},
       {{5003, 7}, 0},
       {{3000, 16}, 0},
       {{1001, 33}, 0},
       {{700, 8, 4}, 1},
       {{5, 3001, 3}, 1},
       {{8, 21, 260}, 1},
       // Reduced axes that do not merge, with short and long inner runs.
       {{40, 9, 3}, {0, 2}},
       {{33, 5, 16}, {0, 2}},
       {{12, 5, 196}, {0, 2}},
       {{4, 3, 1024}, {0, 2}},
       {{3, 2, 5001}, {2, 0}},
       {{9, 4, 13, 20}, {0, 2}},
       {{5, 3, 7, 2, 11}, {0, -3, -1}},
       {{50, 301}, {}, {.pad = 3}},
       // The fastest axis is not the last one reduced.
       {{64, 64}, {}, left},
       {{128, 256}, {}, left},
       {{129, 255}, {}, left},
       {{3, 5003}, {}, left},
       {{5003, 3}, {}, left},
       {{300, 63}, {}, left},
       {{300, 65}, {}, left},
       {{32, 32, 32}, {}, left},
       {{33, 7, 131}, {}, left},
       {{37, 41, 29}, {}, {.left = true, .pad = 1}},
       {{40, 70, 5}, {0, 1}, left},
       {{6, 50, 70}, {1, 2}, left},
       {{36, 4, 130}, {0, 2}, left},
       {{7, 66, 67}, {1, 2}, {.order = {0, 2, 1}}},
       {{9, 40, 6, 20}, {}, {.order = {2, 0, 3, 1}}},
       {{90, 200}, 0, left},
       {{200, 90}, 1, left},
       // Rank 8, extents of 1, and no axis at all.
       {{2, 3, 2, 3, 2, 3, 2, 5}, {1, 3, 4, 7}},
       {{2, 3, 2, 3, 2, 3, 2, 5}, {0, 2, 4, 6}, {.left = true, .pad = 1}, {.pad = 1}},
       {{3, 2, 3, 2, 3, 2, 3, 2}, {}, {.order = {3, 7, 0, 5, 1, 6, 2, 4}}},
       {{1, 77, 1, 5, 1}, {1, 2}},
       {{37, 5}, Dims{}},
       // Kept axes laid out one way in the input and another in the output.
       {{9, 11, 40}, 2, {}, left},
       {{40, 12, 16}, 0, {}, left},
       {{9, 40, 11}, 1, left, {.flip = {1}}}});
}

void add_strides(Table& table) {
  const std::vector<Layout> layouts{{.offset = 1},        {.pad = 1},         {.pad = 16},
                                    {.step = 2},          {.flip = {0}},      {.flip = {1}},
                                    {.flip = {0, 1}},     {.broadcast = {0}}, {.broadcast = {1}},
                                    {.broadcast = {0, 1}}};
  const std::vector<Layout> outs{{.offset = 1}, {.step = 3}, {.flip = {0}}};
  for (const Geometry& g :
       {Geometry{{500, 4}, 1}, {{21, 96}, 1}, {{2, 8208}, 1}, {{300, 32}, 0}, {{2000, 4}, 0}}) {
    for (const Layout& layout : layouts) add(table, subjects(4), {{g.shape, g.axis, layout}});
    for (const Layout& out : outs) add(table, subjects(2), {{g.shape, g.axis, {}, out}});
  }
}

void add_options(Table& table) {
  for (const std::string& op : reduce_family().operators) {
    const Values values = telling_values(op, 35);
    table.push_back(reduction({op, DType::float32, {5, 6, 7}, {0, 2}, {}, values, {.pad = 1}},
                              {.keepdims = true}));
    table.push_back(reduction({op, DType::float32, {5, 7}, {}, {}, values}, {.keepdims = true}));
  }
  for (const DType type : {DType::float32, DType::int32}) {
    const auto dot = [&](const Dims& a, const Dims& b, const Axes& axis) {
      table.push_back(reduction({"vecdot", type, a, axis}, {.other_shape = b}));
    };
    dot({40, 130}, {1, 130}, -1);
    dot({40, 130}, {130}, -1);
    dot({130}, {3, 5, 130}, -1);
    dot({7, 1, 3}, {1, 90, 3}, 2);
    dot({130, 40}, {130, 1}, 0);
    for (const Layout& layout :
         {Layout{.left = true}, {.offset = 1}, {.step = 2}, {.flip = {1}}, {.broadcast = {1}}}) {
      for (const Axes& axis : {Axes(0), Axes(1), Axes()}) {
        table.push_back(reduction({"vecdot", type, {68, 132}, axis}, {.other_layout = layout}));
      }
    }
  }
}

void add_large(Table& table) {
  const Layout left{.left = true};
  add(table, subjects(6),
      {{{two_to(23) + 1}},
       {{two_to(22) + 3, 1}, 1},
       {{70001, 130}, 1},
       {{2100, 4100}, 1},
       {{130, 70001}, 0},
       {{70001, 132}, 0},
       {{70001, 17, 4}, 1},
       {{3, 70001, 37}, {0, 2}},
       {{2051, 4099}, {}, left}});
  add(table, subjects(2),
      {{{two_to(27) + two_to(13) + 1}, {}, {.offset = 1}},
       {{3, two_to(23) - 1}, 1, {.flip = {1}}},
       {{1500007, 17}, 1},
       {{300, 257, 255}, {1, 2}, left},
       {{two_to(22) + 1, 5}, {}, left}});
}

}  // namespace

void add_reduce_shapes(Table& table) {
  add_every_operator(table);
  add_lengths(table);
  add_forms(table);
  add_strides(table);
  add_options(table);
  add_large(table);
}

}  // namespace ulpzero::conformance
