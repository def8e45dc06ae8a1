// Calls through an IndexPlan, over what decides how one is made and how it is used.
#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {
namespace {

Case adding(const Dims& shape, const Operand& indices, DType type = DType::float32) {
  return indexing({"index_add", type, shape, 0}, indices);
}

void add_types(Table& table) {
  for (const DType type : all_dtypes) {
    for (const std::int64_t width : {1, 36}) {
      const Operand indices = anywhere({700}, 90, width == 1 ? i64 : i32);
      table.push_back(planned(indexing({"take", type, {90, width}, 0}, indices)));
      if (type != DType::boolean) table.push_back(planned(adding({90, width}, indices, type)));
      if (!is_floating(type)) continue;
      table.push_back(planned(indexing({"take_gradient", type, {90, width}, 0}, indices)));
    }
  }
}

/// Rows that lie as the indices do are found directly, and others are renumbered.
void add_layouts(Table& table) {
  const std::vector<Layout> layouts{
      {}, {.left = true}, {.pad = 1}, {.flip = {1}}, {.broadcast = {1}}};
  for (const std::string op : {"take", "take_gradient"}) {
    for (const Layout& of_indices : layouts) {
      for (const Layout& of_rows : layouts) {
        Call call{op, DType::float32, {3, 20, 4}, 1, of_rows};
        if (op == "take" && of_rows.broadcast.empty()) std::swap(call.layout, call.out);
        table.push_back(planned(indexing(call, anywhere({9, 8}, 20, i32, of_indices))));
      }
    }
    table.push_back(planned(indexing({op, DType::float32, {9}, 0}, anywhere({}, 9))));
    table.push_back(planned(indexing({op, DType::float32, {1, 5}, 0}, anywhere({70}, 1))));
    table.push_back(planned(indexing({op, DType::float32, {10, 4}, 0}, anywhere({3, 0}, 10))));
    table.push_back(planned(indexing({op, DType::float32, {10, 0}, 0}, anywhere({7}, 10))));
    table.push_back(
        planned(indexing({op, DType::float32, {9000, 3}, 0, {}, varied(), {.flip = {0}}},
                         {i64, {40, 3}, {}, uniform(-30, 30)})));
  }
}

/// The longest segment decides how many launches there are.
void add_longest(Table& table) {
  for (const std::int64_t width : {1, 16}) {
    for (const int power : {4, 6, 8, 10, 14}) {
      for (const std::int64_t longest : round_powers_of_two(power, power)) {
        table.push_back(planned(
            adding({5, width}, {i32, {2 * longest - 3}, {}, window(4, 1, longest / 3, longest)})));
      }
    }
    table.push_back(planned(adding({3000, width}, {i64, {40000}, {}, zipf(3000)})));
    table.push_back(planned(adding({70000, width}, {i64, {5000}, {}, zipf(70000)})));
  }
}

void add_keys(Table& table) {
  for (const DType type : {i32, i64}) {
    for (const Values& keys : {varied(), uniform(-3, 3), special(2), constant(5)}) {
      table.push_back(
          planned(adding({40, 3}, anywhere({300, 4}, 40)), Operand{type, {300, 4}, {}, keys}));
    }
    table.push_back(planned(adding({5000}, anywhere({9000, 4}, 5000, i32, {.left = true})),
                            Operand{type, {9000, 4}, {.broadcast = {1}}, varied()}));
    table.push_back(planned(adding({90000, 2}, {i64, {30, 20}, {.left = true}, uniform(-9, 9)}),
                            Operand{type, {30, 20}, {.flip = {0}}, uniform(0, 7)}));
  }
  table.push_back(planned(indexing({"take", DType::float32, {40, 3}, 0}, anywhere({99}, 40)),
                          Operand{i32, {99}, {}, varied()}));
  table.push_back(planned(adding({70001, 3}, anywhere({two_to(20) + 1, 4}, 70001, i32)),
                          Operand{i64, {two_to(20) + 1, 4}, {.broadcast = {1}}, varied()}));
}

}  // namespace

void add_planned_cases(Table& table) {
  add_types(table);
  add_layouts(table);
  add_longest(table);
  add_keys(table);
}

}  // namespace ulpzero::conformance
