// The softmax operators over the shapes, layouts and values at which a schedule may change form.
#include <limits>

#include <ulpzero/core/math/log.hpp>
#include <ulpzero/tests/conformance/normalize/normalize.hpp>

namespace ulpzero::conformance {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

struct Geometry {
  Dims shape;
  int axis;
};

/// Short, middling and long rows; wide, long and narrow columns.
std::vector<Geometry> forms() {
  return {{{301, 4}, 1}, {{67, 29}, -1}, {{11, 208}, 1}, {{2, 9008}, 1},
          {{21, 48}, 0}, {{300, 24}, 0}, {{1501, 3}, 0}};
}

Case of(const std::string& op, DType type, const Geometry& g, const Values& values = varied(),
        const Layout& layout = {}, const Layout& out = {}) {
  return normalization({op, type, g.shape, g.axis, layout, values, out});
}

void add_every_operator(Table& table) {
  for (const std::string& op : normalize_family().operators) {
    for (const DType type : floating_dtypes) {
      for (const Geometry& g : forms()) table.push_back(of(op, type, g));
      table.push_back(of(op, type, {{400, 2}, 1}, special(2)));
      table.push_back(of(op, type, {{60, 70}, 1}, special(20)));
      table.push_back(of(op, type, {{30, 5}, 1}, subnormal()));
      table.push_back(of(op, type, {{40, 100}, 1}, varied(32)));
      table.push_back(of(op, type, {{90, 3}, 1}, masked(2)));
    }
    for (const Geometry& g : forms()) {
      table.push_back(of(op, f32, g).in_place(0));
      if (op.ends_with("_gradient")) table.push_back(of(op, f32, g).in_place(1));
    }
    table.push_back(of(op, f32, {{2, 70001}, 1}).in_place(0));
    table.push_back(of(op, f32, {{40, 50}, 1}, varied(), {.left = true, .pad = 1}).in_place(0));
    table.push_back(of(op, f32, {{70, 60}, 0}, special(20)));
    table.push_back(of(op, f32, {{6, 9000}, 1}, special(1500)));
    table.push_back(of(op, f32, {{100, 3}, 1}, rare(0, 0, 1)));
    table.push_back(of(op, f32, {{0, 10}, 1}));
    table.push_back(of(op, f32, {{10, 0}, 1}));
  }
}

void add_lengths(Table& table) {
  std::vector<std::int64_t> lengths{1, 2, 3, 4, 5, 6, 12, 21, 48, 100, 1000, 3136, 50257};
  for (const std::int64_t n : round_powers_of_two(3, 17)) lengths.push_back(n);
  for (const std::int64_t n : lengths) {
    const std::int64_t many = 6000 / n + 2;
    table.push_back(of("softmax", f32, {{many, n}, 1}));
    table.push_back(of("softmax_gradient", DType::float64, {{many - 1, n}, -1}));
    table.push_back(of("log_softmax", DType::bfloat16, {{many - 1, n}, -1}));
    table.push_back(of("softmax", f32, {{n, many}, 0}));
    if (n < 2000) table.push_back(of("log_softmax", f32, {{n, (many / 16 + 1) * 16}, 0}));
  }
  table.push_back(of("softmax", f32, {{two_to(20) + 5}, 0}));
}

void add_layouts(Table& table) {
  const Layout left{.left = true};
  const std::vector<Layout> either{left,        {.offset = 1}, {.pad = 1},   {.pad = 16},
                                   {.step = 2}, {.flip = {0}}, {.flip = {1}}};
  for (const Geometry& g : forms()) {
    for (const Layout& layout : either) {
      table.push_back(of("softmax", f32, g, varied(), layout));
      table.push_back(of("softmax", f32, g, varied(), {}, layout));
      table.push_back(of("log_softmax", DType::float16, g, varied(), layout, layout));
      table.push_back(normalization({"softmax_gradient", f32, g.shape, g.axis}, layout));
    }
    for (const int axis : {0, 1}) {
      table.push_back(of("softmax", f32, g, varied(), {.broadcast = {axis}}));
    }
  }
  for (const std::string op : {"softmax", "log_softmax_gradient"}) {
    for (const Geometry& g : {Geometry{{700, 8, 4}, 1},
                              {{5, 1001, 3}, 1},
                              {{3, 21, 260}, 1},
                              {{9, 11, 40}, 2},
                              {{1, 77, 1}, 1},
                              {{2, 3, 2, 3, 2, 3, 2, 5}, -5}}) {
      table.push_back(of(op, f32, g));
      table.push_back(of(op, f32, g, varied(), {.left = true, .pad = 1}, {.pad = 1}));
    }
  }
}

void add_closed_forms(Table& table) {
  table.push_back(of("softmax", f32, {{3}, 0}, constant(-infinity)).gives(constant(nan)));
  table.push_back(
      of("softmax", f32, {{40000}, 0}, window(0, infinity, 39999, 1)).gives(constant(nan)));
  table.push_back(of("softmax", f32, {{40000}, 0}, window(-infinity, -1e30, 39990, 4))
                      .gives(window(0, 0.25, 39990, 4)));
  // The second row starts 8 bytes off a 16-byte boundary, and so does the row on its own.
  const Values log_of_share = constant(-math::log(30522.0F));
  table.push_back(of("log_softmax", f32, {{2, 30522}, 1}, constant(0)).gives(log_of_share));
  table.push_back(of("log_softmax", f32, {{30522}, 0}, constant(0), {.offset = 2}, {.offset = 2})
                      .gives(log_of_share));
}

void add_large(Table& table) {
  for (const std::string& op : normalize_family().operators) {
    for (const Geometry& g : {Geometry{{two_to(22) + 1}, 0},
                              {{70001, 65}, 1},
                              {{300, 20001}, 1},
                              {{65, 70001}, 0},
                              {{70001, 68}, 0},
                              {{70001, 17, 4}, 1}}) {
      table.push_back(of(op, f32, g));
    }
    table.push_back(of(op, DType::float64, {{1100, 4100}, 1}).in_place(0));
    table.push_back(of(op, DType::float16, {{2051, 4099}, 1}, varied(), {.left = true}));
  }
}

void add_huge(Table& table) {
  table.push_back(of("softmax", f32, {{669, 128, 50259}, 2}, constant(0))
                      .in_place(0)
                      .gives(constant(1 / 50259.0F)));
  table.push_back(of("log_softmax", f32, {{two_to(31) - 1}, 0}, constant(0), {.broadcast = {0}})
                      .gives(constant(-math::log(0x1p31F))));
  for (const std::int64_t n : huge_marks) {
    table.push_back(of("softmax", DType::bfloat16, {{n + 9}, 0}, window(-infinity, 5, n - 2, 4))
                        .in_place(0)
                        .gives(window(0, 0.25, n - 2, 4)));
    table.push_back(of("softmax", DType::bfloat16, {{n / 2 + 3, 2}, 1}, steps(0, 1000, 1, 2))
                        .in_place(0)
                        .gives(steps(0, 1, 1, 2)));
  }
}

}  // namespace

void add_normalize_cases(Table& table) {
  add_every_operator(table);
  add_lengths(table);
  add_layouts(table);
  add_closed_forms(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
