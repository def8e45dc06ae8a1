// The norms over the shapes, layouts and values at which a schedule may change form.
#include <ulpzero/tests/conformance/normalize/norms.hpp>

namespace ulpzero::conformance {
namespace {

constexpr NormVariant bare{.weight = false, .bias = false};

struct NormGeometry {
  Dims shape;
  Axes axis;
};

bool is_batch(const std::string& op) { return op.starts_with("batch_"); }
bool is_gradient(const std::string& op) { return op.ends_with("_gradient"); }

/// Short, middling and long rows; wide and long columns; rows of several axes.
std::vector<NormGeometry> forms(const std::string& op) {
  if (is_batch(op)) {
    return {{{4, 301}, 1},  {{300, 24}, 1},    {{1501, 3}, -1},  {{11, 208}, 0},
            {{2, 9008}, 0}, {{5, 6, 7, 7}, 1}, {{9, 3, 1000}, 1}};
  }
  return {{{301, 4}, 1}, {{67, 29}, -1}, {{11, 208}, 1},      {{2, 9008}, 1},
          {{21, 48}, 0}, {{300, 24}, 0}, {{5, 6, 28}, {0, 2}}};
}

/// `count` rows of this length.
NormGeometry rows(const std::string& op, std::int64_t count, std::int64_t length) {
  return {{count, length}, is_batch(op) ? 0 : 1};
}

/// With every output that the operator has.
NormVariant complete(const std::string& op) {
  return {.saved = !is_gradient(op) && op != "batch_norm_inference", .running = op == "batch_norm"};
}

Case norm_of(const std::string& op, DType type, const NormGeometry& g, const NormVariant& variant,
             const Values& values = varied(), const Layout& layout = {}, const Layout& out = {}) {
  return norm_case({op, type, g.shape, g.axis, layout, values, out}, variant);
}

void add_every_norm(Table& table) {
  for (const std::string& op : norm_family().operators) {
    const NormVariant all = complete(op);
    for (const DType type : floating_dtypes) {
      for (const NormGeometry& g : forms(op)) table.push_back(norm_of(op, type, g, all));
      table.push_back(norm_of(op, type, rows(op, 400, 2), all, special(2)));
      table.push_back(norm_of(op, type, rows(op, 60, 70), all, special(100)));
      table.push_back(norm_of(op, type, rows(op, 30, 5), all, subnormal()));
      table.push_back(norm_of(op, type, rows(op, 50, 3), bare, rare(0, 0, 1)));
      if (is_batch(op) && size_of(type) == 2) {
        NormVariant mixed = all;
        mixed.computed = true;
        table.push_back(norm_of(op, type, forms(op)[5], mixed));
      }
    }
    for (const NormGeometry& g : forms(op)) {
      table.push_back(norm_of(op, f32, g, bare).in_place(0));
      if (!is_gradient(op)) continue;
      table.push_back(norm_of(op, f32, g, {.bias = false}).in_place(1));
      table.push_back(norm_of(op, f32, g, {.x_gradient = false}));
    }
    table.push_back(norm_of(op, f32, rows(op, 2, 70001), all).in_place(0));
    table.push_back(norm_of(op, f32, rows(op, 2, 300004), {.weight = false}));
    table.push_back(norm_of(op, f32, rows(op, 9, 100), {.eps = 0.5, .bias = false}));
    table.push_back(norm_of(op, f32, rows(op, 7, 1), {.saved = all.saved}));
    table.push_back(norm_of(op, f32, rows(op, 0, 10), {.saved = all.saved}));
    table.push_back(norm_of(op, f32, rows(op, 10, 0), {.saved = all.saved}));
  }
  table.push_back(norm_of("layer_norm", f32, {{7, 3}, Dims{}}, {.saved = true}));
  table.push_back(norm_of("layer_norm_gradient", f32, {{7, 30}, {0, 1}}, {}));
}

void add_norm_lengths(Table& table) {
  std::vector<std::int64_t> lengths{2, 3, 5, 6, 12, 48, 100, 768, 3136};
  for (const std::int64_t n : round_powers_of_two(3, 16)) lengths.push_back(n);
  for (const std::int64_t n : lengths) {
    const std::int64_t many = 4000 / n + 1;
    table.push_back(norm_of("layer_norm", f32, {{many, n}, 1}, {.saved = true}));
    table.push_back(norm_of("rms_norm", DType::bfloat16, {{many, n}, 1}, {}));
    table.push_back(norm_of("layer_norm_gradient", f32, {{many, n}, 1}, {}));
    table.push_back(norm_of("rms_norm_gradient", DType::float64, {{n, many}, 1}, {}));
    table.push_back(norm_of("batch_norm", f32, {{n, many}, 1}, {.running = true}));
  }
  table.push_back(norm_of("batch_norm", f32, {{0, 7, 2}, 1}, {.running = true}));
  // The squares underflow.
  table.push_back(norm_case({"batch_norm", DType::float64, {2, 10}, 1, {}, varied(1e-165)},
                            {.eps = 0, .saved = true}));
}

void add_norm_layouts(Table& table) {
  const std::vector<Layout> layouts{{.left = true}, {.offset = 1}, {.pad = 1},
                                    {.pad = 12},    {.step = 2},   {.flip = {0}}};
  for (const std::string op : {"layer_norm", "layer_norm_gradient", "batch_norm"}) {
    for (const NormGeometry& g : forms(op)) {
      for (const Layout& layout : layouts) {
        NormVariant variant = complete(op);
        table.push_back(norm_of(op, f32, g, variant, varied(), layout));
        variant.others = layout;
        table.push_back(
            norm_of(op, f32, g, variant, varied(), {}, is_batch(op) ? layout : Layout{}));
      }
      table.push_back(norm_of(op, f32, g, {}, varied(), {.broadcast = {0}}, {.flip = {1}}));
    }
  }
  // Rows whose axes do not merge, so that tiles are loaded and stored across the ends of lines.
  for (const Layout& layout :
       {Layout{.left = true}, {.pad = 1}, {.pad = 4}, {.order = {0, 2, 3, 1}}}) {
    for (const Dims& shape : {Dims{70, 3, 2, 4}, {3, 5, 9, 20}, {2, 2, 30, 700}}) {
      for (const std::string op : {"layer_norm", "rms_norm_gradient"}) {
        table.push_back(
            norm_of(op, f32, {shape, {1, 2, 3}}, complete(op), varied(), layout, layout));
        table.push_back(
            norm_of(op, DType::float16, {shape, {-2, -1}}, complete(op), varied(), {}, layout));
      }
      for (const std::string op : {"batch_norm", "batch_norm_inference", "batch_norm_gradient"}) {
        table.push_back(norm_of(op, f32, {shape, 1}, complete(op), varied(), layout, layout));
      }
    }
  }
}

void add_norm_closed_forms(Table& table) {
  constexpr NormVariant exact{.eps = 0, .weight = false, .bias = false};
  const Values signs = steps(-1, 2, 1, 2);
  for (const std::string op : {"layer_norm", "batch_norm"}) {
    const auto alternate = [&](const char* name, double low, double step) {
      table.push_back(norm_of(op, f32, rows(op, 3, 1000), exact, steps(low, step, 1, 2))
                          .tag(name)
                          .gives(signs));
    };
    alternate("mean_between_floats", 0x1p24, 2);
    alternate("huge_squares", 0x1p100 - 0x1p97, 0x1p98);
    alternate("tiny_squares", 0x1p-100, 0x1p-99);
    table.push_back(
        norm_of(op, f32, rows(op, 3, 1001), bare, constant(1234567.875)).gives(constant(0)));
    table.push_back(norm_of(op, f32, rows(op, 5, 999), {}, steps(1e6, 0.0625, 1, 37)));
  }
  table.push_back(
      norm_of("rms_norm", f32, {{3, 1000}, 1}, exact, steps(-0x1p100, 0x1p101, 1, 2)).gives(signs));
}

void add_large_norms(Table& table) {
  for (const std::string& op : norm_family().operators) {
    const NormVariant all = complete(op);
    table.push_back(norm_of(op, f32, {{70001, 65}, 1}, all));
    table.push_back(norm_of(op, f32, {{65, 70001}, 1}, all));
    table.push_back(norm_of(op, DType::float16, {{70001, 17, 4}, 1}, all));
    table.push_back(norm_of(op, DType::float64, {{2, two_to(21) + 1}, 1}, all).in_place(0));
  }
}

void add_huge_norms(Table& table) {
  constexpr NormVariant exact{.eps = 0, .weight = false, .bias = false};
  const Values signs = steps(-1, 2, 1, 2);
  for (const std::int64_t n : huge_marks) {
    for (const std::string op : {"layer_norm", "batch_norm"}) {
      for (const NormGeometry& geometry : {rows(op, 1, n + 2), rows(op, n / 256 + 1, 256)}) {
        table.push_back(norm_of(op, DType::bfloat16, geometry, exact, steps(3, 4, 1, 2))
                            .in_place(0)
                            .gives(signs));
      }
    }
  }
}

}  // namespace

void add_norm_cases(Table& table) {
  add_every_norm(table);
  add_norm_lengths(table);
  add_norm_layouts(table);
  add_norm_closed_forms(table);
  add_large_norms(table);
  add_huge_norms(table);
}

}  // namespace ulpzero::conformance
