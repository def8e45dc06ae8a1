// searchsorted, with ties and special values, at the lengths and layouts where its loops change.
#include <ulpzero/tests/conformance/compaction/compaction.hpp>

namespace ulpzero::conformance {
namespace {

constexpr const char* op = "searchsorted";

/// The values are drawn as the rows are.
void add_sides(Table& table, const Call& call, const Dims& shape, const Layout& layout = {}) {
  const Operand values{call.dtype, shape, layout, call.values};
  table.push_back(searching(call, values, SearchSide::left, i64));
  table.push_back(searching(call, values, SearchSide::right, i32));
}

void add_search_types(Table& table) {
  for (const DType type : all_dtypes) {
    add_sides(table, {op, type, {2 * edge_count}, {}, {}, edges()}, {edge_count});
    add_sides(table, {op, type, {700}, {}, {}, special(2)}, {1100});
    add_sides(table, {op, type, {5, 60}, {}, {}, any_bits()}, {5, 77});
    for (const SearchSide side : {SearchSide::left, SearchSide::right}) {
      table.push_back(searching({op, type, {900}, {}, {}, special(4)},
                                {type, {300}, {}, special(3)}, side, i64, false)
                          .tag("unsorted"));
    }
  }
}

void add_search_lengths(Table& table) {
  std::vector<std::int64_t> lengths = round_powers_of_two(2, 11);
  lengths.insert(lengths.end(), {0, 1, 2, 126, 30011});
  for (const std::int64_t n : lengths) {
    // Each gap and each element of the row is looked for.
    const Operand values{f32, {2 * n + 3}, {}, steps(-1, 0.5, 1, 2 * n + 3)};
    const Call row{op, f32, {n}, {}, {}, steps(0, 1, 1, n + 1)};
    table.push_back(searching(row, values, n % 2 == 0 ? SearchSide::left : SearchSide::right));
  }
  add_sides(table, {op, f32, {1000}, {}, {}, constant(3)}, {5});
}

void add_search_layouts(Table& table) {
  const Values ties = uniform(-20, 20);
  for (const Layout& layout : unusual_layouts()) {
    add_sides(table, {op, f32, {9, 50}, {}, layout, ties}, {9, 37});
    add_sides(table, {op, f32, {9, 50}, {}, {}, ties}, {9, 37}, layout);
    add_sides(table, {op, f32, {50}, {}, {.step = 3, .flip = {0}}, ties, layout}, {9, 37}, layout);
  }
  add_sides(table, {op, f32, {3, 4, 50}, {}, {.broadcast = {1}}, ties}, {3, 4, 5});
  add_sides(table, {op, f32, {50}, {}, {.broadcast = {0}}, ties}, {4, 70}, {.broadcast = {1}});
  add_sides(table, {op, f32, {3000, 3}, {}, {}, ties}, {3000, 1});
  add_sides(table, {op, f32, {50}, {}, {}, ties}, {2, 3, 2, 1, 2, 3, 2, 2},
            {.left = true, .pad = 1});
  add_sides(table, {op, f32, {50}, {}, {}, ties}, {});
  add_sides(table, {op, f32, {50}, {}, {}, ties}, {4, 0});
  add_sides(table, {op, f32, {0, 50}, {}, {}, ties}, {0, 4});
  add_sides(table, {op, f32, {3, 0}, {}, {}, ties}, {3, 4});
}

void add_large_searches(Table& table) {
  table.push_back(searching({op, f32, {70001, 9}}, {f32, {70001, 63}, {}, varied()}));
  table.push_back(
      searching({op, i32, {5}}, {i32, {two_to(26) + 1}, {}, varied()}, SearchSide::right, i32));

  for (const std::int64_t n : huge_marks) {
    const auto mark = static_cast<double>(n);
    table.push_back(searching({op, u8, {n + 9}, {}, {}, window(1, 3, n + 1, 8)},
                              {u8, {2}, {}, steps(1, 2, 1, 2)}, SearchSide::right, i64, false)
                        .gives(steps(mark + 1, 8, 1, 2)));
    table.push_back(searching({op, u8, {6}, {}, {}, steps(0, 1, 1, 6)},
                              {u8, {n + 9}, {}, steps(0, 1, 1, 7)}, SearchSide::left, i32)
                        .gives(steps(0, 1, 1, 7)));
  }
}

}  // namespace

void add_search_cases(Table& table) {
  add_search_types(table);
  add_search_lengths(table);
  add_search_layouts(table);
  add_large_searches(table);
}

}  // namespace ulpzero::conformance
