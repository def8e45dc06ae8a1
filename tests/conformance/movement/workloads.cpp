// Movement in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <limits>
#include <utility>

#include <ulpzero/tests/conformance/movement/movement.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t row_size = two_to(25);

Call of(const char* op, const Dims& shape, const Layout& layout = {}, DType type = f32) {
  return {op, type, shape, {}, layout, normal()};
}

void add_failures_elsewhere(Table& table) {
  using Limits = std::numeric_limits<double>;
  table.push_back(padding(of("pad", {65536, 2}), PadMode::reflect, {0, 1}, {0, 1}));
  table.push_back(
      padding({"pad", f32, {65536, 2}, {}, {}, steps(1, 1, 1, 2)}, PadMode::reflect, {0, 1}, {0, 1})
          .gives(steps(2, -1, 1, 2)));
  for (const std::int64_t bytes : {two_to(32), two_to(32) + 1024}) {
    table.push_back(filling(DType::uint8, {bytes}, 23).gives(constant(23)));
  }
  for (const auto& [from, to] : {std::pair{Limits::infinity(), 2147483647.0},
                                 {-Limits::infinity(), -2147483648.0},
                                 {Limits::quiet_NaN(), 0.0}}) {
    table.push_back(conversion({"astype", f32, {37}, {}, {}, constant(from)}, DType::int32)
                        .gives(constant(to)));
  }
}

}  // namespace

void add_movement_workloads(Table& table) {
  add_failures_elsewhere(table);

  const Layout left{.left = true};
  table.push_back(copying(of("copy", {8192, 8192}, left)).core_row(198));

  const auto add = [&](Case c) { table.push_back(c.extra_row()); };
  add(copying(of("copy", {row_size})));
  add(copying(of("copy", {4099, 8191}, left)));
  add(copying(of("copy", {row_size / 3, 3}, left)));
  add(copying(of("copy", {42, 256, 56, 56}, {.order = {0, 2, 3, 1}})));
  for (const DType type : {DType::bfloat16, DType::float64}) {
    add(copying(of("copy", {4096, 8192}, left, type)));
    add(conversion(of("astype", {row_size}), type));
    add(conversion(of("astype", {row_size}, {}, type), f32));
  }
  add(conversion(of("astype", {row_size}), DType::int32));
  add(filling(f32, {row_size}, 1));
  add(counting(f32, {row_size}, 0, 1));
  for (const int axis : {0, 1}) {
    add(joining({"concat", f32, {4096, 4096}, axis, {}, normal()}, {4096}));
  }
  for (const PadMode mode : {PadMode::constant, PadMode::edge, PadMode::reflect, PadMode::wrap}) {
    add(padding(of("pad", {2048, 128, 128}), mode, {0, 1, 1}, {0, 1, 1}));
  }
  add(triangle(of("tril", {2, 4096, 4096}), 0));
  add(triangle(of("triu", {2, 4096, 4096}), 0));
}

}  // namespace ulpzero::conformance
