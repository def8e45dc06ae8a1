// Segments and sparse matrices over the lengths, layouts and values at which a schedule may change
// form.
#include <numeric>

#include <ulpzero/tests/conformance/segment/segment.hpp>

namespace ulpzero::conformance {
namespace {

constexpr const char* scan = "segment_cumulative_sum";

void add_all(Table& table, Call call, const Partition& partition) {
  for (const char* op : {"segment_sum", "segment_mean", "segment_min", "segment_max", scan}) {
    call.op = op;
    if (call.op != "segment_mean" || is_floating(call.dtype))
      table.push_back(segmented(call, partition));
  }
}

/// The two whose order matters.
void add_sums(Table& table, Call call, const Partition& partition) {
  for (const char* op : {"segment_sum", scan}) {
    call.op = op;
    table.push_back(segmented(call, partition));
  }
}

/// Lengths that meet the ends of tiles, pieces, chunks and batches in every way.
std::vector<Partition> edge_partitions() {
  std::vector<std::int64_t> short_ones(300);
  std::iota(short_ones.begin(), short_ones.end(), 0);
  return {lengths(short_ones),      lengths(round_powers_of_two(8, 13)),
          lengths({0}, 9000),       lengths({1}, 9000),
          lengths({65}, 200),       lengths({256}, 40),
          lengths({257, 0, 0}, 40), lengths({1791}, 9),
          lengths({3839}, 5),       lengths({5000}).with_margin(4500),
          lopsided(20000, 40000),   power_law(3000, 50000)};
}

void add_every_type(Table& table) {
  for (const DType type : all_dtypes) {
    add_all(table, {"", type, {0}}, ragged(300, 9000));
    add_all(table, {"", type, {0}}, lopsided(9, 20000).stored_as(i64));
    for (const std::int64_t width : {3, 36})
      add_all(table, {"", type, {0, width}}, ragged(20, 700));
    add_all(table, {"", type, {0}, 0, {}, special(9)}, ragged(500, 2000));
    add_all(table, {"", type, {0, 12}, 0, {}, special(9)}, ragged(60, 200));
    add_all(table, {"", type, {70, 0}, 1, {}, special(40)}, lengths({0, 1, 2, 7, 8, 9, 0, 100}));
    add_all(table, {"", type, {0}, 0, {}, edges()}, lengths({1, 2, 0, 2}, 24));
  }
  for (const DType type : floating_dtypes) {
    for (const Dims& shape : {Dims{0}, Dims{0, 8}}) {
      add_all(table, {"", type, shape, 0, {}, subnormal()}, ragged(30, 200));
      add_all(table, {"", type, shape, 0, {}, rare(0, 0, 1)}, ragged(100, 200));
      add_sums(table, {"", type, shape, 0, {}, constant(-0.0)}, lengths({0, 1, 7, 70, 5000}));
    }
  }
}

void add_lengths(Table& table) {
  for (const Partition& partition : edge_partitions()) {
    for (const Dims& shape : {Dims{0}, Dims{0, 9}}) add_sums(table, {"", f32, shape}, partition);
    add_sums(table, {"", DType::float64, {0}}, partition);
    table.push_back(segmented({scan, f32, {0}}, partition, {.exclusive = true, .reverse = true}));
  }
  for (const int power : {14, 16, 20}) {
    for (const std::int64_t length : round_powers_of_two(power, power))
      add_sums(table, {"", f32, {0}}, lengths({3, length}));
  }
  for (const std::int64_t length : round_powers_of_two(9, 9))
    add_sums(table, {"", f32, {70, 0}, 1}, lengths({length}));
  add_all(table, {"", f32, {0}}, lopsided(1000000, 1000000));
  add_sums(table, {"", f32, {0, 8}}, lengths({5, 270001}));
  add_sums(table, {"", f32, {0, 1030}}, ragged(9, 300));
}

void add_axes_and_layouts(Table& table) {
  const Layout left{.left = true};
  for (const int axis : {0, 1, -1}) {
    for (const Partition& partition : {ragged(9, 40), lopsided(30, 700)}) {
      for (const Layout& layout : {Layout{},
                                   left,
                                   {.order = {1, 2, 0}},
                                   {.offset = 1},
                                   {.pad = 1},
                                   {.step = 2},
                                   {.flip = {0, 2}}}) {
        add_sums(table, {"", f32, {3, 2, 8}, axis, layout, varied(), left}, partition);
        add_sums(table, {"", f32, {3, 2, 8}, axis, {}, normal(), layout}, partition);
      }
      add_sums(table, {"", f32, {3, 2, 8}, axis, {.broadcast = {1}}}, partition);
    }
  }
  add_all(table, {"", f32, {2, 3, 0}, 2, {.pad = 1}}, lopsided(50, 40000));
  add_all(table, {"", f32, {2, 2, 2, 0, 2, 2, 2, 3}, 3, {.left = true, .pad = 1}}, ragged(5, 300));
  add_all(table, {"", i32, {0, 8}, 0, {}, varied(), {.offset = 2}}, ragged(9, 90));

  const Partition some = ragged(200, 5000);
  for (const Dims& shape : {Dims{0}, Dims{0, 9}}) {
    for (const DType type : {i32, i64}) {
      for (const Layout& layout : {Layout{.step = 3}, {.flip = {0}}, {.offset = 1}})
        add_sums(table, {"", f32, shape}, some.stored_as(type, layout));
    }
    add_all(table, {"", f32, shape}, some.with_margin(300));
    add_all(table, {"", f32, shape},
            lengths({0}, 5).with_margin(40).stored_as(i32, {.broadcast = {0}}));
  }
}

void add_scan_options(Table& table) {
  for (const Dims& shape : {Dims{0}, Dims{0, 3}, Dims{0, 20}}) {
    for (const SegmentScanOptions& options : {SegmentScanOptions{},
                                              {.exclusive = true},
                                              {.reverse = true},
                                              {.exclusive = true, .reverse = true}}) {
      const Partition partition = ragged(40, 3001);
      for (const DType type : {f32, DType::bfloat16, i64})
        table.push_back(segmented({scan, type, shape}, partition, options).in_place(0));
      table.push_back(segmented({scan, i32, shape}, partition.with_margin(77), options));
      table.push_back(
          segmented({scan, f32, shape, 0, {}, rare(0, 0, 1)}, ragged(90, 300), options));
    }
  }
}

void add_empty(Table& table) {
  for (const Dims& shape : {Dims{0}, Dims{0, 12}, Dims{0, 0}}) {
    add_all(table, {"", f32, shape}, even(0, 0));
    add_all(table, {"", f32, shape}, even(0, 0).with_margin(3));
    add_all(table, {"", f32, shape}, even(4, 0));
  }
  add_all(table, {"", f32, {0, 0}}, even(4, 9));
}

/// Of segments of one length, with offsets that need no memory on the host.
Case huge(const Call& call, std::int64_t count, std::int64_t length, DType type = i64) {
  Case c = segmented(call, even(count, count * length).stored_as(type));
  c.inputs[1] = {type, {count + 1}, {}, steps(0, static_cast<double>(length), 1, count + 1)};
  return c;
}

void add_large_and_huge(Table& table) {
  add_all(table, {"", f32, {0}}, lopsided(two_to(21), two_to(25) + 77));
  add_sums(table, {"", DType::bfloat16, {0}}, ragged(two_to(24) + 1, two_to(24)));
  add_sums(table, {"", f32, {0, 67}}, power_law(70001, 300007));
  add_sums(table, {"", DType::float64, {70001, 0}, 1}, ragged(9, 300));

  const Layout same{.broadcast = {0}};
  const std::int64_t n = two_to(31) + 3;
  table.push_back(huge({"segment_sum", DType::float64, {0}, 0, same, constant(1)}, 2, n)
                      .gives(constant(0x1p31 + 3)));
  table.push_back(
      huge({"segment_mean", f32, {0, 8}, 0, same, constant(1)}, 3, two_to(27)).gives(constant(1)));
  table.push_back(huge({"segment_max", DType::uint8, {0}, 0, {}, window(1, 3, 2 * n, 1)}, 3, n)
                      .gives(window(1, 3, 2, 1)));
  table.push_back(huge({"segment_min", DType::uint8, {0}, 0, {}, steps(0, 1, 1, 7)}, n, 1)
                      .gives(steps(0, 1, 1, 7)));
  for (const std::int64_t mark : huge_marks) {
    table.push_back(huge({scan, DType::float16, {0}, 0, same, constant(1)}, mark / 2000, 2001)
                        .gives(steps(1, 1, 1, 2001)));
    table.push_back(
        huge({"segment_max", DType::uint8, {0, 65536}, 0, {}, window(1, 3, mark + 5, 7)}, 3,
             mark / 65536 / 3 + 1)
            .gives(window(1, 3, two_to(17) + 5, 7)));
    table.push_back(
        huge({"segment_max", DType::uint8, {mark / 64 + 1, 0}, 1, {}, window(1, 3, mark + 40, 1)},
             2, 32)
            .gives(window(1, 3, mark / 32 + 1, 1)));
  }
}

Call product(DType type, const Dims& columns, const Values& values = varied()) {
  return {columns.empty() ? "spmv" : "spmm", type, columns, {}, {}, values};
}

void add_both_ways(Table& table, const Call& call, const Pattern& pattern) {
  for (const bool checked_once : {false, true})
    table.push_back(sparse_product(call, pattern, checked_once));
}

}  // namespace

void add_segment_cases(Table& table) {
  add_every_type(table);
  add_lengths(table);
  add_axes_and_layouts(table);
  add_scan_options(table);
  add_empty(table);
  add_large_and_huge(table);
}

void add_sparse_cases(Table& table) {
  const Pattern some = scattered(ragged(150, 5000), 700);
  for (const Dims& columns : {Dims{}, Dims{1}, Dims{3}, Dims{20}}) {
    for (const DType type : floating_dtypes) {
      add_both_ways(table, product(type, columns), some);
      for (const Values& values : {special(20), subnormal(), rare(0, 0, 1)})
        table.push_back(
            sparse_product(product(type, columns, values), scattered(ragged(90, 300), 50)));
    }
    const Call call = product(f32, columns);
    for (const int points : {7, 27}) add_both_ways(table, call, stencil(points, 9));
    for (const Layout& layout : {Layout{}, {.step = 3}, {.flip = {0}}}) {
      for (const DType type : {i32, i64}) {
        Pattern stored = scattered(some.rows.with_margin(9).stored_as(type, layout), 700);
        stored.dtype = type;
        stored.layout = layout;
        add_both_ways(table, call, stored);
      }
    }
    for (const Pattern& empty : {scattered(even(0, 0), 4), scattered(even(5, 0), 4),
                                 scattered(even(5, 0).with_margin(2), 0)}) {
      add_both_ways(table, call, empty);
    }
  }
  add_both_ways(table, product(f32, {0}), some);
  for (const Partition& rows : edge_partitions()) {
    for (const Dims& columns : {Dims{}, Dims{8}})
      add_both_ways(table, product(f32, columns), scattered(rows, 1000));
  }
  add_both_ways(table, product(f32, {}), scattered(lopsided(1000000, 1100000), 1));
  for (const Layout& layout : {Layout{.step = 2}, {.flip = {0}}, {.broadcast = {0}}}) {
    add_both_ways(table, {"spmv", f32, {}, {}, layout, varied(), {.step = 3, .flip = {0}}}, some);
  }
  for (const Layout& layout : unusual_layouts()) {
    add_both_ways(table, {"spmm", f32, {12}, {}, layout}, some);
    add_both_ways(table, {"spmm", f32, {12}, {}, {}, varied(), layout}, some);
  }

  add_both_ways(table, product(DType::float64, {}),
                scattered(lopsided(two_to(24), two_to(24)), 70001));
  add_both_ways(table, product(f32, {67}), scattered(power_law(70001, 700001), 70001));

  for (const std::int64_t n : huge_marks) {
    Pattern ones = scattered(even(2, n + 6).stored_as(i64), 1);
    ones.layout = {.broadcast = {0}};
    for (const bool checked_once : {false, true}) {
      Case c = sparse_product(product(DType::float64, {}, constant(1)), ones, checked_once);
      c.inputs[1] = {i32, c.inputs[1].shape, ones.layout, constant(0)};
      table.push_back(c.gives(constant(static_cast<double>(n) / 2 + 3)));
    }
  }
}

}  // namespace ulpzero::conformance
