// Reductions of awkward values and empty tensors, and those whose result is known in closed form.
#include <limits>

#include <ulpzero/tests/conformance/reduce/reduce.hpp>

namespace ulpzero::conformance {
namespace {

Case of(const std::string& op, DType type, const Dims& shape, const Axes& axis,
        const Values& values, const Reduction& options = {}) {
  return reduction({op, type, shape, axis, {}, values}, options);
}

void add_special(Table& table) {
  for (const std::string& op : reduce_family().operators) {
    for (const DType type : all_dtypes) {
      if (!reduces(op, type) || type == DType::boolean) continue;
      table.push_back(of(op, type, {400, 2}, 1, special(2)));
      table.push_back(of(op, type, {60, 70}, 1, special(20)));
      if (is_floating(type)) table.push_back(of(op, type, {30, 5}, 1, subnormal()));
    }
    table.push_back(of(op, f32, {200, 1}, 1, special(1)));
    table.push_back(of(op, f32, {70, 60}, 0, special(20)));
    table.push_back(of(op, f32, {6, 9000}, 1, special(1500)));
    table.push_back(of(op, f32, {100, 3}, 1, rare(0, 0, 1)));
  }
  for (const std::string op : {"argmin", "argmax", "min", "max"}) {
    for (const DType type : {DType::float16, f32, DType::float64, DType::int32, DType::boolean}) {
      table.push_back(of(op, type, {50, 77}, 1, rare(0, 1, 20)));
      table.push_back(of(op, type, {77, 52}, 0, rare(1, 0, 20)));
    }
    table.push_back(of(op, f32, {3, 40001}, 1, rare(0, 1, 4000)));
    table.push_back(reduction({op, f32, {130, 131}, {}, {.left = true}, rare(0, 1, 900)}));
  }
  for (const DType type : floating_dtypes) {
    table.push_back(of("logsumexp", type, {90, 3}, 1, masked(2)));
    table.push_back(of("logsumexp", type, {40, 100}, 1, varied(64)));
  }
}

void add_parameters(Table& table) {
  for (const double ord : {0.0, 1.0, infinity, -infinity, 3.0, 0.5, -1.0, -2.5}) {
    const Reduction options{.parameter = ord};
    for (const DType type : floating_dtypes) {
      table.push_back(of("vector_norm", type, {11, 70}, 1, varied(), options));
      table.push_back(of("vector_norm", type, {4, 100}, 0, special(4), options));
    }
    table.push_back(of("vector_norm", f32, {20001}, {}, varied(), options));
    table.push_back(of("vector_norm", f32, {3, 0}, 1, varied(), options)
                        .gives(constant(ord < 0 ? infinity : 0)));
  }
  for (const std::string op : {"var", "std"}) {
    for (const double correction : {1.0, 0.5, -2.0, 7.0, 9.0}) {
      table.push_back(of(op, f32, {40, 7}, 1, varied(), {.parameter = correction}));
    }
    table.push_back(of(op, DType::float64, {9001, 2}, 0, varied(), {.parameter = 1}));
    table.push_back(of(op, f32, {3, 0}, 1, varied(), {.parameter = -1}).gives(constant(nan)));
  }
}

void add_empty(Table& table) {
  for (const auto& [op, result] : std::map<std::string, double>{{"sum", 0},
                                                                {"prod", 1},
                                                                {"vecdot", 0},
                                                                {"mean", nan},
                                                                {"var", nan},
                                                                {"std", nan},
                                                                {"vector_norm", 0},
                                                                {"logsumexp", -infinity},
                                                                {"any", 0},
                                                                {"all", 1},
                                                                {"count_nonzero", 0}}) {
    for (const DType type : {f32, DType::int32}) {
      if (!reduces(op, type)) continue;
      table.push_back(of(op, type, {0}, {}, varied()).gives(constant(result)));
      table.push_back(of(op, type, {4, 0, 300}, {0, 1}, varied()).gives(constant(result)));
    }
  }
  for (const std::string& op : reduce_family().operators) {
    table.push_back(of(op, f32, {0, 10}, 1, varied()));
  }
}

void add_closed_forms(Table& table) {
  // Padding must change no result: -0 for a sum, and an infinity or a type's end for an extreme.
  for (const std::int64_t n : {1, 3, 37, 1025, 20001}) {
    for (const int axis : {0, 1}) {
      const Dims shape = axis == 0 ? Dims{n, 5} : Dims{5, n};
      table.push_back(of("sum", f32, shape, axis, constant(-0.0)).gives(constant(-0.0)));
      table.push_back(of("max", f32, shape, axis, constant(-infinity)).gives(constant(-infinity)));
      table.push_back(of("argmin", f32, shape, axis, constant(infinity)).gives(constant(0)));
      table.push_back(
          of("argmax", DType::int64, shape, axis, constant(-0x1p63)).gives(constant(0)));
    }
  }
  table.push_back(
      of("argmax", f32, {9000}, {}, window(infinity, nan, 5000, 3000)).gives(constant(5000)));
  table.push_back(of("min", f32, {9000}, {}, window(0, -0.0, 8999, 1)).gives(constant(-0.0)));
  table.push_back(of("max", f32, {9000}, {}, window(-0.0, 0, 8999, 1)).gives(constant(0)));
  table.push_back(of("sum", DType::int64, {3}, {}, constant(0x1p62)).gives(constant(-0x1p62)));
  table.push_back(of("mean", DType::float16, {70000}, {}, constant(60000)).gives(constant(60000)));
  table.push_back(of("vector_norm", f32, {4}, {}, constant(0x1p100)).gives(constant(0x1p101)));
  table.push_back(of("var", f32, {1000}, {}, steps(0x1p24 - 2, 2, 1, 2)).gives(constant(1)));
  table.push_back(
      of("std", f32, {1000}, {}, steps(0x1p66 - 0x1p63, 0x1p64, 1, 2)).gives(constant(0x1p63)));
  table.push_back(of("mean", f32, {838'860'800}, {}, constant(1)).gives(constant(1)));
}

void add_past(Table& table, std::int64_t n) {
  constexpr DType u8 = DType::uint8;
  const auto mark = static_cast<double>(n);
  const double rows = mark / 65536 + 1;
  table.push_back(
      of("argmax", DType::bfloat16, {n + 9}, {}, window(0, 1, n + 2, 5)).gives(constant(mark + 2)));
  table.push_back(
      of("sum", u8, {n + 1000}, {}, window(1, 3, n, 1000)).gives(constant(mark + 3000)));
  table.push_back(
      of("max", u8, {n / 2 + 3, 2}, 1, window(1, 3, n + 1, 2)).gives(window(1, 3, n / 2, 2)));
  table.push_back(of("sum", u8, {n / 65536 + 1, 65536}, 0, window(1, 3, n + 5, 7))
                      .gives(window(rows, rows + 2, 5, 7)));
  table.push_back(reduction({"sum",
                             DType::bfloat16,
                             {n / 65536 + 1024, 65536},
                             {},
                             {.left = true},
                             window(1, 3, n, two_to(26))})
                      .gives(constant(mark + 3 * 0x1p26)));
}

void add_huge(Table& table) {
  for (const std::int64_t n : huge_marks) add_past(table, n);
  constexpr std::int64_t n = two_to(32);
  table.push_back(
      of("argmax", DType::uint8, {n}, {}, window(0, 1, n - 1, 1)).gives(constant(0x1p32 - 1)));
  const auto ones = [](std::int64_t count) {
    return reduction({"sum", DType::float64, {count}, {}, {.broadcast = {0}}, constant(1)})
        .gives(constant(static_cast<double>(count)));
  };
  table.push_back(ones(n + 3));
  table.emplace_back(ones(two_to(39) - 255)).needs_gpu = true;
}

}  // namespace

void add_reduce_values(Table& table) {
  add_special(table);
  add_parameters(table);
  add_empty(table);
  add_closed_forms(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
