// take, its gradient and index_add over the shapes, layouts and indices at which a schedule may
// change form.
#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {
namespace {

Case gradient(const Dims& shape, std::int64_t count, const Values& indices, DType type = f32) {
  return indexing({"take_gradient", type, shape, 0}, {i64, {count}, {}, indices});
}

void add_each(Table& table, Call call, const Operand& indices) {
  const auto add = [&](const char* op) {
    call.op = op;
    table.push_back(indexing(call, indices));
  };
  add("take");
  if (is_floating(call.dtype)) add("take_gradient");
  if (call.dtype != DType::boolean) add("index_add");
}

void add_every_type(Table& table) {
  for (const DType type : all_dtypes) {
    for (const std::int64_t width : {1, 2, 3, 4, 16, 37, 132, 1024}) {
      add_each(table, {"", type, {23, width}, 0},
               anywhere({8000 / width + 30}, 23, width % 2 == 0 ? i64 : i32));
    }
    add_each(table, {"", type, {300, 8}, 0, {}, special(2)}, anywhere({400}, 300));
    add_each(table, {"", type, {6, 41, 5}, 1}, anywhere({100}, 41));
  }
  for (const DType type : floating_dtypes) {
    add_each(table, {"", type, {30, 5}, 0, {}, subnormal()}, anywhere({70}, 30));
    add_each(table, {"", type, {30, 5}, 0, {}, rare(0, 0, 1)}, anywhere({50}, 30));
    table.push_back(gradient({50, 12}, 6000, zipf(50), type));
  }
}

void add_axes_and_layouts(Table& table) {
  const Layout left{.left = true};
  const Dims shape{7, 12, 8};
  for (const int axis : {0, 1, -1}) {
    const std::int64_t length = shape[(axis + 3) % 3];
    const Call call{"", f32, shape, axis};
    add_each(table, call, anywhere({}, length));
    add_each(table, call, anywhere({40}, length, i32, {.step = 3}));
    add_each(table, call, anywhere({40}, length, i64, {.flip = {0}}));
    add_each(table, call, anywhere({5, 9}, length, i32, left));
    add_each(table, call, anywhere({5, 9}, length, i64, {.broadcast = {0}}));
    add_each(table, call, anywhere({3, 4, 5}, length, i64, {.pad = 1, .offset = 1}));
    add_each(table, {"", f32, shape, axis, {.pad = 1}, varied(), left}, anywhere({6, 11}, length));
    for (const Layout& layout : {left,
                                 {.order = {1, 2, 0}},
                                 {.offset = 1},
                                 {.pad = 1},
                                 {.pad = 4},
                                 {.step = 2},
                                 {.flip = {0, 2}}}) {
      add_each(table, {"", f32, shape, axis, layout}, anywhere({66}, length, i32));
      add_each(table, {"", f32, shape, axis, {}, varied(), layout}, anywhere({66}, length));
    }
    add_each(table, {"", f32, shape, axis, {.broadcast = {1}}}, anywhere({66}, length));
  }
  add_each(table, {"", f32, {9}, 0}, anywhere({}, 9));
  add_each(table, {"", f32, {2, 3, 2, 5, 2, 3}, 3, {.left = true, .pad = 1}},
           anywhere({2, 3, 4}, 5));
  add_each(table, {"", f32, {3, 4000}, 1}, anywhere({11000}, 4000));
  add_each(table, {"", f32, {3000, 5}, 1}, anywhere({9}, 5));
  add_each(table, {"", f32, {3, 70001}, 0}, anywhere({4}, 3));
  add_each(table, {"", f32, {3, 70000}, 0}, anywhere({1}, 3));
  add_each(table, {"", f32, {900, 6}, 0, left, varied(), left},
           anywhere({90, 101}, 900, i32, left));
}

void add_empty(Table& table) {
  add_each(table, {"", f32, {10, 0}, 0}, anywhere({7}, 10));
  add_each(table, {"", f32, {0, 10}, 1}, anywhere({7}, 10));
  add_each(table, {"", f32, {10, 4}, 0}, anywhere({0}, 10));
  add_each(table, {"", f32, {10, 4}, 0}, anywhere({3, 0}, 10));
  add_each(table, {"", f32, {0, 4}, 0}, anywhere({0}, 0));
}

/// What the sort and the sums over its segments depend on.
void add_segments(Table& table) {
  for (int bits = 1; bits <= 25; ++bits) {
    const std::int64_t length = two_to(bits - 1) + 1 + two_to(bits) / 16;
    // Few indices on a long axis meet only if they crowd its end, where the top bit is set.
    table.push_back(
        gradient({length}, 9000, uniform(length - std::min<std::int64_t>(length, 3000), length)));
    if (bits % 3 == 1) table.push_back(gradient({length}, 700, uniform(0, length)));
    if (bits % 2 == 1) table.push_back(gradient({length}, 20011, zipf(length)));
  }
  for (const int power : {1, 5, 8, 10, 15}) {
    for (const std::int64_t segment : round_powers_of_two(power, power)) {
      for (const std::int64_t width : {1, 3, power < 15 ? 36 : 4}) {
        table.push_back(gradient({7, width}, 3 * segment, steps(1, 2, 1, 3)));
      }
    }
  }
  for (const std::int64_t count : round_powers_of_two(11, 14)) {
    table.push_back(gradient({1000, 4}, count, uniform(0, 1000)));
    table.push_back(gradient({1000, 5}, count, zipf(1000)));
    table.push_back(gradient({1000}, count, constant(999)));
  }
  table.push_back(gradient({1, 3}, 5000, uniform(-1, 1)));
  table.push_back(gradient({300, 2}, 30000, steps(299, -1, 100, 300)));
  table.push_back(gradient({40, 260}, 2500, zipf(40)));
  table.push_back(gradient({70000}, 300007, uniform(0, 70000)));
  table.push_back(gradient({70000}, 300007, zipf(70000)));
  table.push_back(gradient({3}, two_to(20) + 33, constant(-2)));
}

void add_large(Table& table) {
  add_each(table, {"", f32, {two_to(24) + 1}, 0}, anywhere({two_to(22) + 1}, two_to(24), i32));
  add_each(table, {"", DType::bfloat16, {70001, 130}, 0}, anywhere({300, 301}, 70001));
  add_each(table, {"", DType::float64, {70001, 9, 7}, 1}, anywhere({13}, 9));
  add_each(table, {"", f32, {5000, 67}, 0, {.left = true}, varied(), {.left = true}},
           anywhere({70001}, 5000));
  table.push_back(gradient({3, 5}, two_to(21) + 1, uniform(0, 3)));
}

void add_past(Table& table, std::int64_t n) {
  constexpr DType u8 = DType::uint8;
  const auto mark = static_cast<double>(n);
  const Operand astride{i64, {6}, {}, steps(mark - 1, 1, 1, 3)};
  table.push_back(indexing({"take_gradient", DType::bfloat16, {n + 9}, 0, {}, constant(1)}, astride)
                      .gives(window(0, 2, n - 1, 3)));
  const Case added = indexing({"index_add", u8, {n + 9}, 0, {}, constant(1)}, astride)
                         .gives(window(1, 3, n - 1, 3));
  table.push_back(added);
  table.push_back(planned(added));
  table.push_back(planned(added, Operand{i32, {6}, {}, varied()}));
  table.push_back(indexing({"take", u8, {n + 9}, 0, {}, window(1, 3, n, 2)},
                           {i64, {6}, {}, steps(mark - 2, 1, 1, 6)})
                      .gives(window(1, 3, 2, 2)));

  // Wide rows: of the result, of the table, and of what is summed.
  const std::int64_t rows = n / 65536 + 2;
  table.push_back(indexing({"take", u8, {7, 65536}, 0, {}, steps(0, 1, 65536, 7)},
                           {i32, {rows}, {}, steps(0, 1, 1, 7)})
                      .gives(steps(0, 1, 65536, 7)));
  table.push_back(indexing({"index_add", u8, {rows, 65536}, 0, {}, constant(1)},
                           {i32, {3000}, {}, constant(-2)})
                      .gives(window(1, 3001 % 256, n, 65536)));
  table.push_back(indexing({"index_add", u8, {2, 65536}, 0, {}, constant(1)},
                           {i32, {rows}, {}, steps(0, 1, 1, 2)})
                      .gives(constant(2)));
}

void add_huge(Table& table) {
  for (const std::int64_t n : huge_marks) add_past(table, n);
  table.push_back(indexing({"take_gradient", f32, {32769, 65536}, 0, {}, constant(1)},
                           {i32, {1}, {}, constant(32768)})
                      .gives(window(0, 1, two_to(31), 65536)));
  table.push_back(
      indexing({"take_gradient", DType::float64, {2}, 0, {.broadcast = {0}}, constant(1)},
               {i32, {two_to(31) + 3}, {}, steps(0, 1, 1, 2)})
          .gives(steps(0x1p30 + 2, -1, 1, 2)));
  table.push_back(indexing({"take", f32, {262144, 8960}, 0, {}, steps(0, 1, 8960, 262144)},
                           {i32, {3}, {}, constant(255999)})
                      .gives(constant(255999)));
}

}  // namespace

void add_index_cases(Table& table) {
  add_every_type(table);
  add_axes_and_layouts(table);
  add_empty(table);
  add_segments(table);
  add_large(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
