// The sorts over the types, lengths and layouts at which a schedule may change form.
#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::conformance {
namespace {

/// For the network; for one team's radix sort; for several teams'.
constexpr std::int64_t short_row = 77;
constexpr std::int64_t long_row = 4500;
constexpr std::int64_t longer_row = 40001;

/// Has ties, and in floating types every special value.
Values tied() { return special(3); }

/// Each operator, and `sort` with indices too.
void add_each(Table& table, Call call, Sorting how = {}) {
  for (const std::string& op : sort_family().operators) {
    call.op = op;
    if (op != "argsort" || !how.in_place) table.push_back(sorting(call, how));
  }
  call.op = "sort";
  how.indices = true;
  table.push_back(sorting(call, how));
}

Case with_indices(DType type, const Dims& shape, const Values& values, bool descending = false) {
  return sorting({"sort", type, shape, -1, {}, values},
                 {.descending = descending, .indices = true});
}

void add_every_type(Table& table) {
  for (const DType type : all_dtypes) {
    for (const Dims& shape : {Dims{70, 5}, {9, short_row}, {2, 1100}, {2, long_row}}) {
      add_each(table, {"", type, shape, -1, {}, tied()});
      add_each(table, {"", type, shape, -1, {}, any_bits()}, {.descending = true});
      table.push_back(with_indices(type, shape, edges(), true));
      table.push_back(sorting({"sort", type, shape, -1, {}, tied()}, {.in_place = true}));
    }
    add_each(table, {"", type, {longer_row}, 0, {}, tied()},
             {.descending = size_of(type) != 4, .in_place = size_of(type) == 1});
    // Keys that differ in their last bits alone.
    table.push_back(with_indices(type, {3, 1000}, is_floating(type) ? near_round() : zipf(200)));
  }
  for (const DType keys : {u8, DType::bfloat16, f32, DType::int64}) {
    for (const DType values : {DType::boolean, DType::float16, f32, f64}) {
      for (const Dims& shape : {Dims{20, short_row}, {3000}, {9000}}) {
        table.push_back(sorting({"sort_by_key", keys, shape, -1, {}, tied()}, {.values = values}));
      }
    }
  }
}

void add_lengths(Table& table) {
  for (const std::int64_t length : round_powers_of_two(2, 13)) {
    table.push_back(with_indices(f32, {5000 / length + 2, length}, tied(), length % 2 == 0));
    table.push_back(sorting({"argsort", f64, {2, length}, -1, {}, tied()}));
  }
  for (const std::int64_t length : {1, 2}) {
    for (const std::int64_t rows : {1, 511, 513, 9001})
      add_each(table, {"", f32, {rows, length}, -1, {}, tied()});
  }
  add_each(table, {"", f32, {3, longer_row}, -1, {}, tied()});
  table.push_back(sorting({"argsort", f64, {2, longer_row}, -1, {}, tied()}));
  // More rows than there are slots of scratch.
  table.push_back(with_indices(f32, {37, long_row}, tied()));
  table.push_back(sorting({"argsort", f32, {long_row, 37}, 0, {}, tied()}));
  for (const Values& values :
       {constant(3), steps(0, 1, 1, 1 << 20), steps(9, -1, 3000, 1 << 21), zipf(1000)}) {
    table.push_back(with_indices(f32, {70001}, values));
    table.push_back(with_indices(DType::int32, {5, 700}, values, true));
  }
}

void add_axes_and_layouts(Table& table) {
  const Layout left{.left = true};
  for (const int axis : {0, 1, -1}) {
    add_each(table, {"", f32, {7, 40, 9}, axis, {}, tied()});
    add_each(table, {"", f32, {7, 40, 9}, axis, {.pad = 1}, tied(), left},
             {.beside = {.order = {1, 2, 0}, .flip = {1}}});
  }
  for (const Dims& shape : {Dims{150, 19}, {3, long_row}}) {
    for (const Layout& layout : unusual_layouts()) {
      table.push_back(sorting({"sort", f32, shape, 1, layout, tied()}, {.indices = true}));
      if (!layout.broadcast.empty()) continue;
      table.push_back(sorting({"sort_by_key", f32, shape, 1, {}, tied(), layout},
                              {.values = DType::float16, .beside = layout}));
      table.push_back(sorting({"sort", f32, shape, 1, layout, tied(), layout},
                              {.indices = true, .beside = layout, .in_place = true}));
      table.push_back(sorting({"argsort", f64, shape, 1, {}, tied(), layout}));
    }
  }
  add_each(table, {"", f32, {2, long_row, 3}, 1, {.pad = 1}, tied(), left});
  add_each(table, {"", f32, {2, 20001, 2}, 1, {.flip = {1}}, tied()}, {.beside = left});
  add_each(table, {"", f32, {300, 6, 3}, 1, {}, tied()});
  add_each(table, {"", f32, {2, 3, 2, 5, 2, 3, 1, 2}, 3, {.left = true, .pad = 1}, tied()});
  for (const Dims& shape : {Dims{0}, {0, 5}, {5, 0}, {0, longer_row}})
    add_each(table, {"", f32, shape, -1});
}

/// Where other libraries gave wrong answers.
void add_reported(Table& table) {
  table.push_back(with_indices(f32, {2000}, steps(1999, -1, 1, 2000)).gives(steps(0, 1, 1, 2000)));
  for (const Values& zeros : {window(0, -0.0, 0, 1), window(0, -0.0, 1, 1)})
    table.push_back(with_indices(f32, {2}, zeros).gives(zeros));
  const Values own = steps(0, 1, 65536, 160);
  table.push_back(sorting({"sort", u8, {65537, 65536}, -1, {}, own}).gives(own));
}

void add_large(Table& table) {
  table.push_back(with_indices(f32, {two_to(22) + 1, 2}, tied()));
  table.push_back(with_indices(DType::bfloat16, {70001, 130}, tied(), true));
  table.push_back(with_indices(f64, {two_to(22) + 1}, tied()));
  table.push_back(sorting({"sort", u8, {66000, 1100}, -1, {}, tied()}));
  table.push_back(sorting({"argsort", f32, {1100, long_row}, -1, {}, tied()}));
  table.push_back(sorting({"argsort", f32, {3, 1200001}, -1, {}, tied()}));
  table.push_back(sorting({"sort_by_key", DType::int32, {9001, 600}, 0, {}, zipf(50000)},
                          {.values = f64, .in_place = true}));
}

void add_past(Table& table, std::int64_t mark) {
  // Each of 128 values, in turn, so many times.
  const std::int64_t repeats = mark / 128 + 1;
  const std::int64_t n = 128 * repeats;
  const Values cycle = steps(127, -1, 1, 128);
  for (const DType type : {u8, DType::float16})
    table.push_back(sorting({"sort", type, {n}, 0, {}, cycle}).gives(steps(0, 1, repeats, 128)));
  table.push_back(sorting({"argsort", u8, {n}, 0, {}, cycle}));
  table.back().spot = [repeats](std::int64_t position) {
    return static_cast<std::uint64_t>(position % repeats * 128 + 127 - position / repeats);
  };
  table.push_back(
      sorting({"sort", u8, {mark / 65536 + 1, 65536}, -1, {}, cycle}).gives(steps(0, 1, 512, 128)));
  table.push_back(sorting({"sort", u8, {mark / 2 + 1, 2}, -1, {}, steps(1, -1, 1, 2)})
                      .gives(steps(0, 1, 1, 2)));
}

}  // namespace

void add_sort_cases(Table& table) {
  add_every_type(table);
  add_lengths(table);
  add_axes_and_layouts(table);
  add_reported(table);
  add_large(table);
  for (const std::int64_t mark : huge_marks) add_past(table, mark);
}

}  // namespace ulpzero::conformance
