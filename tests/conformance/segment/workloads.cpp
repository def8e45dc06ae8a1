// The benchmark's rows of segments and sparse products.
#include <ulpzero/tests/conformance/segment/segment.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, std::int64_t width, const Partition& partition) {
  const Dims shape = width == 1 ? Dims{0} : Dims{0, width};
  return segmented({op, DType::float32, shape, 0, {}, normal()}, partition).extra_row();
}

Case product(const Dims& columns, const Pattern& pattern, bool checked_once,
             DType type = DType::float32) {
  return sparse_product({columns.empty() ? "spmv" : "spmm", type, columns, {}, {}, normal()},
                        pattern, checked_once)
      .extra_row();
}

}  // namespace

void add_segment_workloads(Table& table) {
  const std::string sum = "segment_sum";
  const std::string scan = "segment_cumulative_sum";
  // With one segment that holds half of the data, and a million that are empty, the time should be
  // that of as many even segments.
  constexpr std::int64_t many = 2000000;
  for (const std::int64_t width : {1, 64}) {
    const std::int64_t entries = width == 1 ? 54000000 : 2000000;
    for (const std::int64_t length : {1, 7, 27, 1000, 1000000})
      table.push_back(row(sum, width, even(entries / length, entries / length * length)));
    table.push_back(row(sum, width, lopsided(many, entries)));
    for (const Partition& partition : {even(many, entries), lopsided(many, entries)})
      table.push_back(row(scan, width, partition));
  }
  table.push_back(row(scan, 1, even(54000, 54000000)));
  table.push_back(row(sum, 3, power_law(many, 16000000)));
  table.push_back(row("segment_mean", 64, power_law(100000, many)));
  table.push_back(row("segment_max", 1, power_law(many, 54000000)));
  table.push_back(row("segment_min", 64, power_law(100000, many)));
  table.push_back(row(sum, 1, even(40, 1000)));

  const Pattern graph = scattered(power_law(two_to(21), two_to(25)), two_to(21));
  for (const bool checked_once : {false, true}) {
    for (const Pattern& matrix : {stencil(7, 200), stencil(27, 128), graph})
      table.push_back(product({}, matrix, checked_once));
    table.push_back(product({}, stencil(7, 10), checked_once));
  }
  table.push_back(product({}, stencil(27, 128), true, DType::float64));
  table.push_back(product({}, scattered(lopsided(many, two_to(25)), two_to(21)), true));
  table.push_back(product({3}, stencil(27, 64), true));
  table.push_back(product({64}, stencil(27, 64), true));
  table.push_back(product({64}, scattered(power_law(two_to(18), two_to(22)), two_to(18)), false));
}

}  // namespace ulpzero::conformance
