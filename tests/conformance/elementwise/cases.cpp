// Each operator's values in each type, and a few operators over every layout and broadcast.
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>

namespace ulpzero::conformance {
namespace {

Case of(const Operator& op, DType type, std::int64_t length, const Values& values) {
  return elementwise(op, {op.name, type, {length}, {}, {}, values});
}

void add_values(Table& table) {
  for (const Operator& op : elementwise_operators()) {
    std::int64_t combinations = 1;
    for (int i = 0; i < op.arity; ++i) combinations *= edge_count;
    for (const DType type : all_dtypes) {
      if (!op.takes(type)) continue;
      const int bits = 8 * size_of(type);
      if (op.arity == 1 && bits <= 16) {
        table.push_back(of(op, type, two_to(bits), patterns(1)));
        continue;
      }
      table.push_back(ordinary_call(op, type, {1003}));
      table.push_back(of(op, type, combinations, edges()));
      if (bits < 32) continue;
      table.push_back(of(op, type, 2000, near_round()));
      if (is_floating(type)) table.push_back(of(op, type, 2000, any_bits()));
    }
    // Each operator has kernels of its own, so each goes through the general ones too.
    const DType type = op.usual_type();
    const Values values = op.ordinary(0, type);
    table.push_back(elementwise(op, {op.name, type, {35, 37}, {}, {.left = true}, values}));
    table.push_back(elementwise(op, {op.name, type, {9, 31}, {}, {}, values, {.step = 2}}));
  }
}

/// Operators of each arity, with operands of equal and of unequal widths.
struct Form {
  const char* op;
  DType type;
};

constexpr std::array unary_forms{Form{"negative", f32}, Form{"square", DType::float16},
                                 Form{"isnan", DType::float64}};
constexpr std::array binary_forms{Form{"subtract", f32}, Form{"less", DType::int32},
                                  Form{"divide", DType::bfloat16}, Form{"subtract", DType::int64},
                                  Form{"subtract", u8}};
constexpr std::array ternary_forms{Form{"fma", f32}, Form{"where", f32},
                                   Form{"where", DType::float64}};

std::vector<Form> all_forms() {
  std::vector<Form> forms(unary_forms.begin(), unary_forms.end());
  forms.insert(forms.end(), binary_forms.begin(), binary_forms.end());
  forms.insert(forms.end(), ternary_forms.begin(), ternary_forms.end());
  return forms;
}

Case of(const Form& form, const Dims& shape, const std::vector<Argument>& arguments = {},
        const Layout& layout = {}, const Layout& out = {}) {
  return elementwise({form.op, form.type, shape, {}, layout, varied(), out}, arguments);
}

Argument shaped(const Dims& shape) { return {.shape = shape}; }
Argument laid(const Layout& layout) { return {.layout = layout}; }
Argument scalar(double value) { return {.scalar = value}; }

void add_layouts(Table& table) {
  const Layout left{.left = true};
  for (const Form& form : all_forms()) {
    for (const Layout& layout : unusual_layouts()) {
      table.push_back(of(form, {37, 52}, {laid(layout)}));
      table.push_back(of(form, {37, 52}, {}, {}, layout));
      table.push_back(of(form, {37, 52}, {}, layout, layout));
    }
    for (const Dims& shape : transposed_shapes()) table.push_back(of(form, shape, {laid(left)}));
    for (const Dims& shape : {Dims{}, {1}, {0}, {3, 0, 2}, {1, 1, 7, 1}, {70001}}) {
      table.push_back(of(form, shape));
    }
    table.push_back(
        of(form, {2, 3, 2, 3, 2, 3, 2, 5}, {laid({.left = true, .pad = 1})}, {.pad = 1}));
    table.push_back(of(form, {5, 34, 35}, {laid({.order = {0, 2, 1}})}));
    table.push_back(of(form, {70001}, {}, {.offset = 3}, {.offset = 1}));
  }
  for (const std::int64_t n : round_powers_of_two(2, 13)) {
    table.push_back(of({"add", f32}, {n}));
    table.push_back(of({"add", u8}, {n}, {}, {.offset = 1}, {.offset = 1}));
  }
  for (const Form& form : binary_forms) {
    table.push_back(of(form, {130, 67}, {{}, laid(left)}));
    table.push_back(of(form, {130, 67}, {}, left));
    table.push_back(of(form, {33, 34, 5}, {laid(left), laid({.order = {0, 2, 1}})}));
  }
}

void add_broadcasts(Table& table) {
  for (const Form& form : binary_forms) {
    for (const std::int64_t width : {1, 2, 3, 4, 33, 64, 1000, 4099}) {
      const std::int64_t rows = 3000 / width + 3;
      if (width > 1) table.push_back(of(form, {rows, width}, {{}, shaped({width})}));
      table.push_back(of(form, {rows, width}, {shaped({rows, 1})}));
      table.push_back(of(form, {rows, width}, {shaped({rows, 1}), shaped({1, width})}));
    }
    for (const Layout& layout : {Layout{}, {.order = {0, 2, 3, 1}}}) {
      for (const Dims& shape : {Dims{3, 5, 7, 7}, Dims{2, 16, 8, 12}}) {
        const Argument channels{.shape = Dims{shape[1], 1, 1}, .layout = Layout{}};
        table.push_back(of(form, shape, {{}, channels}, layout, layout));
      }
    }
    table.push_back(of(form, {1003}, {{}, shaped({})}));
    table.push_back(of(form, {40, 50}, {}, {.broadcast = {0, 1}}));
    table.push_back(of(form, {70, 50}, {laid({.left = true}), shaped({50})}));
    table.push_back(of(form, {4, 0}, {shaped({4, 1}), shaped({0})}));
    table.push_back(of(form, {2, 3, 2, 3, 2, 3, 2, 5},
                       {shaped({2, 1, 2, 1, 2, 1, 2, 1}), shaped({3, 1, 3, 1, 3, 1, 5})}));
  }
  for (const Form& form : ternary_forms) {
    table.push_back(of(form, {37, 52}, {{}, shaped({52}), shaped({37, 1})}));
    table.push_back(of(form, {9, 11, 13}, {shaped({9, 1, 1}), shaped({11, 1}), shaped({13})}));
    table.push_back(of(form, {70, 50}, {shaped({70, 1}), {}, laid({.left = true})}));
  }
}

void add_scalars(Table& table) {
  const Argument none{.absent = true};
  for (const Operator& op : elementwise_operators()) {
    if (op.arity != 2 || op.name.ends_with("_gradient")) continue;
    const DType type = op.usual_type();
    const Argument number = scalar(type == f32 ? 2.3 : type == DType::int32 ? 3 : 1);
    const Call call{op.name, type, {1003}, {}, {}, is_floating(type) ? special(9) : near_round()};
    table.push_back(elementwise(op, call, {number, {}}));
    table.push_back(elementwise(op, call, {{}, number}));
  }
  for (const DType type : all_dtypes) {
    const Argument low = scalar(is_floating(type) ? -0.1 : 0);
    const Argument high = scalar(is_floating(type) ? 2.3 : type == DType::boolean ? 1 : 100);
    const auto add = [&](const char* op, const std::vector<Argument>& arguments) {
      table.push_back(elementwise({op, type, {1003}, {}, {}, special(9)}, arguments));
    };
    add("maximum", {{}, low});
    add("clip", {{}, low, high});
    add("clip", {{}, high, low});
    add("clip", {{}, none, high});
    add("clip", {{}, {}, none});
    add("clip", {{}, none, none});
    add("where", {{}, high, {}});
    add("where", {{}, low, high});
    if (!is_floating(type)) continue;
    add("fma", {{}, high, low});
    add("fma", {high, {}, {}});
    add("multiply", {{}, scalar(-0.0)});
    add("nextafter", {low, {}});
  }
}

void add_in_place(Table& table) {
  for (const Form& form : all_forms()) {
    for (const Layout& layout : {Layout{}, {.left = true, .pad = 1}}) {
      const Case apart = of(form, {130, 67}, {}, layout);
      for (std::size_t i = 0; i < apart.inputs.size(); ++i) {
        if (apart.inputs[i].dtype == apart.outputs[0].dtype)
          table.push_back(Case(apart).in_place(i));
      }
    }
  }
  table.push_back(of({"subtract", f32}, {130, 67}, {{}, laid({.left = true})}).in_place(0));
  table.push_back(of({"subtract", f32}, {130, 67}, {shaped({67})}).in_place(1));
  table.push_back(of({"subtract", f32}, {70001}, {}, {.offset = 1}).in_place(0));
}

/// More than 65,535 teams' work, in each form of traversal.
void add_large(Table& table) {
  for (const Form& form : {Form{"subtract", f32}, Form{"less", DType::float16}}) {
    table.push_back(of(form, {two_to(22) + 1}, {}, {.offset = 1}));
    table.push_back(of(form, {70001, 65}, {{}, shaped({65})}));
    table.push_back(of(form, {65, 70001}, {shaped({65, 1})}));
    table.push_back(of(form, {2051, 4099}, {laid({.left = true})}));
    table.push_back(of(form, {70001, 9, 7}, {laid({.order = {0, 2, 1}})}));
    table.push_back(of(form, {2100001, 3}, {laid({.step = 2}), laid({.flip = {0}})}));
  }
  table.push_back(of({"subtract", u8}, {two_to(29) + 3}).in_place(0));
}

/// The kernels count in 32 bits, so the host must split all of these.
void add_huge(Table& table) {
  constexpr std::int64_t period = 151;
  constexpr std::int64_t side = period * 435;  // Its square is just over 2^32.
  const auto ramp = [](double first, std::int64_t length = 1) {
    return steps(first, 1, length, period);
  };
  const auto add = [&](DType type, const Dims& shape, const std::vector<Argument>& arguments,
                       const Layout& layout = {}) -> Case& {
    return table.emplace_back(elementwise({"add", type, shape, {}, layout, ramp(0)}, arguments));
  };
  const Argument three = scalar(3);
  const Argument threes{.values = constant(3)};
  add(u8, {two_to(32) + 1027}, {{}, threes}).in_place(0).gives(ramp(3));
  add(f32, {two_to(31) + 5}, {{}, three}).in_place(0).gives(ramp(3));
  add(u8, {side + 1, side}, {shaped({side}), {.shape = Dims{side + 1, 1}, .values = constant(3)}})
      .gives(ramp(3));
  add(u8, {side + 1, side}, {shaped({side + 1, 1}), {.shape = Dims{side}, .values = constant(3)}})
      .gives(ramp(3, side));
  add(u8, {two_to(31) + 1, 3}, {{}, {.shape = Dims{3}, .values = constant(3)}})
      .in_place(0)
      .gives(ramp(3));
  add(u8, {side + 2, side + 1}, {{}, three}, {.left = true}).gives(ramp(3));
  // Fewer than 2^32 elements, at offsets beyond it on either side.
  add(u8, {two_to(31) + 5}, {{}, three}, {.step = 3}).gives(ramp(3));
  add(u8, {two_to(31) + 5}, {{}, three}, {.step = 3, .flip = {0}}).gives(ramp(3));
}

/// All the bit patterns, and a sample that needs no GPU.
void add_sweeps(Table& table) {
  for (const Operator& op : elementwise_operators()) {
    if (!op.accuracy) continue;
    for (const std::int64_t step : {1021, 1}) {
      Case& c = table.emplace_back(of(op, f32, two_to(32) / step, patterns(step)));
      c.sweep = op.accuracy;
      if (!op.predicate) c.in_place(0);
    }
  }
}

}  // namespace

void add_elementwise_cases(Table& table) {
  add_values(table);
  add_layouts(table);
  add_broadcasts(table);
  add_scalars(table);
  add_in_place(table);
  add_large(table);
  add_huge(table);
  add_sweeps(table);
}

}  // namespace ulpzero::conformance
