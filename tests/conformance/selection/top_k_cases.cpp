// k up to 16 is selected in registers, and a larger one by digits. Rows of a few dozen times k are
// first reduced to the maxima of their blocks of 16, and very long ones are shared among teams.
// A short row of which about half is wanted is sorted whole.
#include <limits>

#include <ulpzero/tests/conformance/elements.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>

namespace ulpzero::conformance {
namespace {

Case picking(DType type, const Dims& shape, const Picks& picks, const Values& values = varied()) {
  return top_k_case({"top_k", type, shape, {}, {}, values}, picks);
}

void add_types(Table& table) {
  for (const DType type : all_dtypes) {
    for (const bool largest : {true, false}) {
      const DType index = largest ? DType::int64 : DType::int32;
      for (const Values& values : {special(5), edges()}) {
        for (const std::int64_t k : {1, 11, 40, 67}) {
          table.push_back(picking(type, {9, 67}, {k, largest, index}, values));
        }
      }
      for (const std::int64_t k : {5, 70}) {
        table.push_back(picking(type, {2, 20011}, {k, largest, index}, special(3000)));
        table.push_back(picking(type, {8, 2048}, {k, largest, index}, any_bits()));
      }
    }
    table.push_back(picking(type, {70001}, {3000}, any_bits()));
  }
}

void add_lengths(Table& table) {
  for (const std::int64_t length : round_powers_of_two(2, 14)) {
    for (const std::int64_t k : {2, 9, 17}) {
      if (k < length) table.push_back(picking(f32, {3, length}, {k}));
    }
  }
  for (const std::int64_t k : {1, 7, 8, 15, 16, 31, 32, 33, 255, 256, 257, 999, 1000}) {
    table.push_back(picking(f32, {2, 1000}, {k}, uniform(0, 40)));
    table.push_back(picking(f32, {50001}, {k}, normal()));
  }
  for (const std::int64_t rows : {1, 7, 8, 9, 31, 33, 65, 4099}) {
    for (const std::int64_t length : {2, 20, 64}) {
      table.push_back(picking(f32, {rows, length}, {length / 8 + 1}, uniform(-9, 9)));
    }
  }
  // Enough short rows that their blocks are ranked first.
  table.push_back(picking(f32, {10600, 199}, {3}));
  // Positions that do not fit beside a 16-bit key in one word.
  for (const std::int64_t length : {65535, 65536}) {
    table.push_back(picking(DType::float16, {length}, {4, false}, window(1, 0, length - 2, 2)));
  }
  for (const Dims& shape : {Dims{0}, Dims{0, 5}, Dims{3, 0}, Dims{3, 5}, Dims{1}}) {
    table.push_back(picking(f32, shape, {0}));
  }
  table.push_back(picking(f32, {0, 5}, {2}));
  table.push_back(picking(f32, {1}, {1}));
}

/// Ties across blocks, groups and teams; winners all in one place; zeros of both signs.
void add_patterns(Table& table) {
  constexpr std::int64_t length = 140003;
  for (const Values& values :
       {constant(3), steps(0, 1, 1, length), steps(0, -1, 1, length + 1), steps(0, 1, 1, 16),
        steps(0, 1, 1000, 7), zipf(1000), rare(0, 1, 50000), window(0, 1, length - 40, 40),
        masked(2), subnormal()}) {
    for (const std::int64_t k : {12, 100, 9000}) {
      table.push_back(picking(f32, {length}, {k}, values));
    }
    table.push_back(picking(f32, {2, 20000}, {50, false}, values));
  }
  // The list of blocks is itself long enough to be shared among teams.
  table.push_back(picking(f32, {600001}, {5000}, uniform(0, 300)));
  table.push_back(picking(DType::int64, {300000}, {4200, false}, uniform(-90000, 90000)));
}

void add_layouts(Table& table) {
  for (const std::int64_t k : {3, 20}) {
    for (const Layout& layout : unusual_layouts()) {
      for (const Dims& shape : {Dims{37, 48}, Dims{3, 9001}}) {
        table.push_back(top_k_case({"top_k", f32, shape, {}, layout, special(50)}, {k}));
      }
      table.push_back(top_k_case({"top_k", f32, {5, 1100}, {}, {}, varied(), layout}, {k}));
    }
    for (const Dims& broadcast : {Dims{0}, Dims{1}}) {
      table.push_back(top_k_case({"top_k", f32, {3, 9001}, {}, {.broadcast = broadcast}}, {k}));
    }
    for (const DType type : {f32, DType::bfloat16, DType::int64}) {
      table.push_back(top_k_case({"top_k", type, {8300, 35}, 0}, {k}));
    }
    for (const int axis : {0, 1, 2}) {
      table.push_back(top_k_case({"top_k", f32, {21, 40, 33}, axis, {.pad = 1}}, {k}));
    }
    table.push_back(top_k_case({"top_k", f32, {3, 8200, 2, 5}, 1, {.order = {3, 1, 0, 2}}}, {k}));
    table.push_back(top_k_case({"top_k", f32, {2, 1, 2, 3, 23, 2, 1, 2}, 4, {.pad = 1}}, {k}));
  }
}

Case listed(DType type, const std::vector<double>& row, std::int64_t k, const char* name) {
  Case c = picking(type, {std::ssize(row)}, {k}, constant(0));
  c.inputs[0].edit = [row](const Tensor& x) {
    std::int64_t position = 0;
    for (const double value : row) Elements(x).store(position++, encode(x.dtype, value));
  };
  return c.tag(name);
}

/// Calls that broke other libraries.
void add_reported(Table& table) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  table.push_back(picking(f32, {8000}, {512}, steps(0, 1, 1, 8000)).gives(steps(7999, -1, 1, 512)));
  table.push_back(listed(DType::int64, {3, 2, 3, 2, 1, 1}, 2, "tied").gives(constant(3)));
  table.push_back(listed(f32, {nan, 1, 2, 3}, 3, "nan_first"));
  table.push_back(listed(f32, {1, 2, 3, nan}, 3, "nan_last"));
}

void add_big(Table& table) {
  table.push_back(picking(f32, {4200000, 3}, {2}));
  table.push_back(picking(f32, {70001, 130}, {17}));
  table.push_back(picking(f32, {12000007}, {1000000, false}, zipf(100000)));
  table.push_back(top_k_case({"top_k", DType::float16, {900, 70001}, 0}, {4}));

  // The values show whether elements past 2^31 and 2^32 were found.
  for (const std::int64_t n : huge_marks) {
    for (const std::int64_t k : {20, 1000000}) {
      table.push_back(picking(DType::uint8, {n + 1000}, {k}, window(1, 9, n + 500, 10))
                          .gives(window(1, 9, 0, 10)));
    }
    table.push_back(picking(DType::uint8, {n / 65536 + 1, 65536}, {1}, steps(0, 1, 65536, 101))
                        .gives(steps(0, 1, 1, 101)));
  }
  table.push_back(
      top_k_case({"top_k", f32, {two_to(39)}, {}, {.broadcast = {0}}, constant(2)}, {30})
          .gives(constant(2)));
}

}  // namespace

void add_top_k_cases(Table& table) {
  for (const auto add :
       {add_types, add_lengths, add_patterns, add_layouts, add_reported, add_big}) {
    add(table);
  }
}

}  // namespace ulpzero::conformance
