// Elementwise work in real programs: a call that broke another library, and the benchmark's rows.
#include <ulpzero/tests/conformance/elementwise/elementwise.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t row_size = two_to(25);

Case row(const char* op, DType type, std::int64_t length) {
  return ordinary_call(elementwise_operator(op), type, {length});
}

void add_broadcast_rows(Table& table, DType type) {
  const auto add = [&](const Dims& shape, const Argument& first, const Argument& second,
                       const Layout& layout = {}) {
    table.push_back(elementwise({"add", type, shape, {}, layout, normal(), layout}, {first, second})
                        .extra_row());
  };
  const auto shaped = [](const Dims& shape) { return Argument{.shape = shape}; };
  add({32768, 1024}, {}, shaped({1024}));
  add({32768, 1024}, {}, shaped({32768, 1}));
  add({4096, 8192}, {}, {.layout = Layout{.left = true}});
  if (type != f32) return;

  add({4096, 8192}, shaped({4096, 1}), shaped({8192}));
  add({4099, 8191}, {}, {.layout = Layout{.left = true}});
  add({row_size}, {}, {.scalar = 1.5});
  add({row_size}, {}, shaped({}));
  add({row_size}, {.layout = Layout{.offset = 1}}, {});
  for (const std::int64_t width : {3, 33}) {
    add({row_size / width, width}, {}, shaped({width}));
    add({row_size / width, width}, {}, shaped({row_size / width, 1}));
  }
  const Argument channels{.shape = Dims{256, 1, 1}, .layout = Layout{}};
  add({42, 256, 56, 56}, {}, channels);
  add({2675, 256, 7, 7}, {}, channels);
  add({42, 256, 56, 56}, {}, channels, {.order = {0, 2, 3, 1}});
}

}  // namespace

void add_elementwise_workloads(Table& table) {
  // Cell (i, j) is i + j.
  table.push_back(elementwise({"add", DType::float64, {2, 131072}, {}, {}, steps(0, 1, 1, 131072)},
                              {{.shape = Dims{2, 1}}, {.shape = Dims{131072}}}));

  table.push_back(row("add", f32, two_to(27)).core_row(540));
  table.push_back(row("tanh", f32, two_to(27)).core_row(370));
  table.push_back(row("exp", DType::float64, two_to(26)).core_row(375));
  table.push_back(row("add", f32, 1024).core_row(5));

  for (const Operator& op : elementwise_operators()) {
    table.push_back(ordinary_call(op, op.usual_type(), {row_size}).extra_row());
  }
  table.push_back(
      elementwise({"clip", f32, {row_size}, {}, {}, normal()}, {{}, {.scalar = -1}, {.scalar = 1}})
          .extra_row());
  for (const char* op : {"add", "floor_divide"}) {
    table.push_back(row(op, DType::int32, row_size).extra_row());
  }
  for (const char* op : {"add", "exp", "tanh", "gelu"}) {
    table.push_back(row(op, DType::bfloat16, row_size).extra_row());
  }
  for (const char* op : {"add", "log", "sin", "tanh", "pow"}) {
    table.push_back(row(op, DType::float64, row_size).extra_row());
  }
  add_broadcast_rows(table, f32);
  add_broadcast_rows(table, DType::bfloat16);
}

}  // namespace ulpzero::conformance
