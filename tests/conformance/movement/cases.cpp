// The movement operators over types, layouts and the edges of their options.
#include <limits>

#include <ulpzero/tests/conformance/movement/movement.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

/// Values move by their width.
constexpr std::array widths{u8, DType::float16, f32, DType::float64};
constexpr std::array pad_modes{PadMode::constant, PadMode::edge, PadMode::reflect, PadMode::wrap};

/// On data with NaNs whose payloads must survive.
Call of(const char* op, DType type, const Dims& shape, const Layout& layout = {},
        const Layout& out = {}) {
  return {op, type, shape, {}, layout, special(9), out};
}

Call along(int axis, Call call) {
  call.axis = axis;
  return call;
}

void add_conversions(Table& table) {
  for (const DType from : all_dtypes) {
    for (const DType to : all_dtypes) {
      const auto add = [&](std::int64_t length, const Values& values) {
        table.push_back(conversion({"astype", from, {length}, {}, {}, values}, to));
      };
      if (size_of(from) <= 2) {
        add(two_to(8 * size_of(from)), patterns(1));
        continue;
      }
      add(edge_count, edges());
      add(30001, near_round());
      add(2000, any_bits());
    }
    table.push_back(conversion(of("astype", from, {131, 67}, {.left = true}), f32));
    table.push_back(conversion(of("astype", f32, {37, 52}, {.offset = 1}, {.pad = 1}), from));
  }
  for (const Layout& layout : unusual_layouts()) {
    table.push_back(conversion(of("astype", f32, {37, 52}, layout), DType::int32));
    table.push_back(conversion(of("astype", DType::float64, {37, 52}, {}, layout), u8));
  }
  table.push_back(conversion(of("astype", f32, {}), DType::int32));
  table.push_back(conversion(of("astype", f32, {3, 0}), DType::int32));
  table.push_back(conversion(of("astype", f32, {1003}), f32).in_place(0));
}

void add_copies(Table& table) {
  const Layout left{.left = true};
  for (const DType type : all_dtypes) table.push_back(copying(of("copy", type, {1003})));
  for (const DType type : widths) {
    const auto add = [&](const Dims& shape, const Layout& layout, const Layout& out = {}) {
      table.push_back(copying(of("copy", type, shape, layout, out)));
    };
    for (const Layout& layout : unusual_layouts()) {
      add({37, 52}, layout);
      add({37, 52}, {}, layout);
      add({37, 52}, layout, layout);
    }
    for (const Dims& shape : transposed_shapes()) {
      add(shape, left);
      add(shape, {}, left);
      add(shape, {.left = true, .pad = 1, .offset = 1, .flip = {0}}, {.offset = 3});
    }
    for (const Dims& order : {Dims{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}) {
      add({33, 5, 68}, {.order = order});
    }
    add({256, 384}, left);
    add({37, 52}, {.broadcast = {0}});
    add({37, 52}, {.broadcast = {1}});
    add({2, 3, 2, 3, 2, 3, 2, 5}, {.left = true, .pad = 1}, {.pad = 1});
    add({}, {});
    add({3, 0}, left);
    table.push_back(copying(of("copy", type, {37, 52}, left)).in_place(0));
  }
}

void add_fills_and_ranges(Table& table) {
  for (const DType type : all_dtypes) {
    const bool floating = is_floating(type);
    for (const Dims& shape : {Dims{}, {0}, {1003}, {70001}}) {
      table.push_back(filling(type, shape, floating ? 0.1 : 1));
      if (type != DType::boolean) table.push_back(counting(type, shape, 0, 1));
    }
    if (type == DType::boolean) continue;
    table.push_back(counting(type, {1003}, floating ? -7.3 : 200, floating ? 0.1 : -3));
    table.push_back(counting(type, {1003}, 5, floating ? 1e36 : 0x3p53 + 12));
    if (!floating) continue;
    for (const double value : {-0.0, 1e-40, 1e39, std::numeric_limits<double>::quiet_NaN()}) {
      table.push_back(filling(type, {5}, value));
    }
  }
  for (const Layout& layout : unusual_layouts()) {
    for (const DType type : {u8, f32, DType::int64}) {
      table.push_back(filling(type, {37, 52}, 23, layout));
      table.push_back(counting(type, {37, 52}, 3, 7, layout));
    }
  }
  table.push_back(counting(f32, {2, 3, 2, 3, 2, 3, 2, 5}, 0, 1, {.left = true, .pad = 1}));
}

void add_concatenations(Table& table) {
  for (const DType type : all_dtypes) {
    for (const int axis : {0, 1, -1}) {
      table.push_back(joining(along(axis, of("concat", type, {5, 6, 7})), {1, 0, 16}));
    }
  }
  for (const int axis : {0, 1}) {
    const auto add = [&](const Call& call, const std::vector<std::int64_t>& lengths) {
      table.push_back(joining(along(axis, call), lengths));
    };
    for (const Layout& layout : unusual_layouts()) {
      add(of("concat", f32, {37, 52}, layout), {40});
      add(of("concat", f32, {37, 52}, {}, layout), {40});
    }
    add(of("concat", f32, {37, 52}), {});
    add(of("concat", f32, {1, 1}), std::vector<std::int64_t>(70, 3));
    add(of("concat", f32, {0, 0}), {0, 3});
    add(of("concat", f32, {300, 300}, {.broadcast = {0}}), {1});
  }
}

void add_pads(Table& table) {
  for (const PadMode mode : pad_modes) {
    const auto add = [&](const Call& call, const Dims& before, const Dims& after) {
      table.push_back(padding(call, mode, before, after, mode == PadMode::constant ? 1 : 0));
    };
    for (const DType type : all_dtypes) add(of("pad", type, {37, 52}), {2, 3}, {1, 5});
    for (const Layout& layout : unusual_layouts()) {
      add(of("pad", f32, {37, 52}, layout), {1, 4}, {2, 4});
      add(of("pad", f32, {37, 52}, {}, layout), {1, 4}, {2, 4});
    }
    add(of("pad", f32, {70001}), {1000}, {1});
    add(of("pad", f32, {5, 7}), {4, 6}, {4, 6});
    add(of("pad", f32, {5, 7}), {}, {1, 2});
    add(of("pad", f32, {5, 7}), {1, 2}, {});
    add(of("pad", f32, {5, 7}), {}, {});
    add(of("pad", f32, {}), {}, {});
    add(of("pad", f32, {0, 7}), {0, 2}, {0, 1});
    add(of("pad", f32, {3, 4, 9, 11}), {0, 0, 1, 1}, {0, 0, 1, 1});
    add(of("pad", f32, {2, 2, 2, 2, 2, 2, 2, 3}), {1, 0, 1, 0, 1, 1, 0, 2},
        {0, 1, 1, 1, 0, 1, 1, 1});
    if (mode == PadMode::reflect) continue;
    add(of("pad", f32, {3, 5}), {10, 16}, {7, 101});
    add(of("pad", f32, {1, 1}), {2, 3}, {4, 5});
  }
  table.push_back(padding(of("pad", f32, {0, 7}), PadMode::constant, {2, 1}, {1, 1}, -0.1));
}

void add_triangles(Table& table) {
  using Limits = std::numeric_limits<std::int64_t>;
  for (const char* op : {"tril", "triu"}) {
    for (const DType type : all_dtypes) table.push_back(triangle(of(op, type, {3, 37, 52}), 0));
    for (const std::int64_t k : std::initializer_list<std::int64_t>{
             Limits::min(), -two_to(32), -37, -36, -1, 1, 51, 52, two_to(32), Limits::max()}) {
      table.push_back(triangle(of(op, f32, {37, 52}), k));
    }
    for (const Layout& layout : unusual_layouts()) {
      table.push_back(triangle(of(op, f32, {37, 52}, layout), 2));
      table.push_back(triangle(of(op, f32, {37, 52}, {}, layout), 2));
    }
    for (const Dims& shape :
         {Dims{1, 1}, {1, 9}, {9, 1}, {0, 4}, {700, 3, 3}, {260, 261}, {2, 3, 2, 3, 2, 3, 2, 5}}) {
      table.push_back(triangle(of(op, f32, shape), 0));
    }
    table.push_back(triangle(of(op, f32, {67, 67}), -1).in_place(0));
  }
}

void add_large(Table& table) {
  const Layout left{.left = true};
  for (const DType type : widths) table.push_back(copying(of("copy", type, {2051, 4099}, left)));
  table.push_back(copying(of("copy", u8, {two_to(23) + 1, 33}, left)));
  table.push_back(copying(of("copy", f32, {70001, 9, 7}, {.order = {0, 2, 1}})));
  table.push_back(conversion(of("astype", f32, {2051, 4099}, left), DType::bfloat16));
  table.push_back(filling(f32, {70001, 65}, 23, {.pad = 1}));
  // Past 2^24, where a float no longer holds the position.
  table.push_back(counting(f32, {two_to(24) + 1027}, 0.5, 3));
  table.push_back(joining(along(1, of("concat", f32, {700001, 3})), {1, 2}));
  for (const PadMode mode : pad_modes) {
    table.push_back(padding(of("pad", f32, {70001, 6, 7}), mode, {1, 2, 3}, {3, 2, 1}));
  }
  table.push_back(triangle(of("tril", f32, {70001, 9, 7}), 0));
  table.push_back(triangle(of("triu", f32, {70001, 65}, left), -35000));
}

/// The kernels count in 32 bits, so the host must split all of these.
void add_huge(Table& table) {
  constexpr std::int64_t n = two_to(32);
  constexpr std::int64_t period = 151;
  constexpr std::int64_t side = period * 435;  // Its square is just over 2^32.
  const Values ramp = steps(0, 1, 1, period);
  const auto on_ramp = [&](const char* op, const Dims& shape, const Layout& layout = {}) {
    return Call{op, u8, shape, {}, layout, ramp};
  };
  table.push_back(copying(on_ramp("copy", {n + 1027}, {.offset = 1})).gives(ramp));
  table.push_back(copying(on_ramp("copy", {side + 2, side + 1}, {.left = true})).gives(ramp));
  table.push_back(copying(on_ramp("copy", {n / 2 + 1, 3}, {.left = true})).gives(ramp));
  table.push_back(conversion(on_ramp("astype", {n + 5}), DType::float16).gives(ramp));
  table.push_back(counting(DType::int32, {n / 2 + 5}, -7, 1).gives(steps(-7, 1, 1, n)));
  table.push_back(counting(f32, {n + 1027}, 0, 1).gives(steps(0, 1, 1, 2 * n)));
  table.push_back(joining(along(1, on_ramp("concat", {side, side})), {period}).gives(ramp));
  table.push_back(
      padding(on_ramp("pad", {side, side}), PadMode::wrap, {1, period}, {2, period}).gives(ramp));
  table.push_back(padding({"pad", u8, {n}, {}, {}, constant(3)}, PadMode::constant, {5}, {9}, 7)
                      .gives(window(7, 3, 5, n)));
  Case& lower = table.emplace_back(triangle({"tril", u8, {side, side}, {}, {}, constant(3)}, 0));
  lower.in_place(0).spot = [](std::int64_t i) { return i % side <= i / side ? 3 : 0; };
}

}  // namespace

void add_movement_cases(Table& table) {
  add_conversions(table);
  add_copies(table);
  add_fills_and_ranges(table);
  add_concatenations(table);
  add_pads(table);
  add_triangles(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
