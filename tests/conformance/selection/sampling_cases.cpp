#include <ulpzero/tests/conformance/reference.hpp>
#include <ulpzero/tests/conformance/selection/selection.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::uint64_t far_offset = (std::uint64_t{1} << 33) - 7;

void add_permutations(Table& table) {
  const std::string op = "random_permutation";
  for (const DType type : {DType::int32, DType::int64}) {
    for (const Dims& shape :
         {Dims{0}, {1}, {3, 0}, {0, 3}, {501, 2}, {33, 65}, {3, 1025}, {30011}}) {
      table.push_back(permutation_case({op, type, shape}));
    }
    for (const int axis : {0, 1, 2})
      table.push_back(permutation_case({op, type, {9, 70, 5}, axis}));
  }
  for (const Layout& layout : unusual_layouts()) {
    table.push_back(
        permutation_case({.op = op, .dtype = DType::int32, .shape = {7, 99}, .out = layout}));
  }
  for (const std::uint64_t offset : {std::uint64_t{1}, far_offset}) {
    table.push_back(permutation_case({op, DType::int32, {3, 50}}, offset));
  }
  // Long enough that some draws have the same upper word: pairs here, and triples in the last.
  table.push_back(permutation_case({op, DType::int32, {200000, 2}, 0, {}, {}, {.left = true}}, 3));
  table.push_back(permutation_case({op, DType::int64, {two_to(24)}}));
  table.push_back(permutation_case({op, DType::int32, {1100000, 3}}));
}

Case weighted(DType type, const Dims& shape, std::int64_t draws, const Values& values = varied(),
              const Layout& layout = {}, const Layout& out = {}) {
  Case c = categorical_case({"random_categorical", type, shape, {}, layout, values, out}, draws);
  c.inputs[0].edit = make_weights;
  return c;
}

void add_categorical(Table& table) {
  const std::string op = "random_categorical";
  for (const DType type : floating_dtypes) {
    for (const Values& values : {varied(), subnormal(), rare(0, 3, 40)}) {
      table.push_back(weighted(type, {5, 1111}, 67, values));
      table.push_back(weighted(type, {2, 4096}, 300, values));
    }
    table.push_back(weighted(type, {300, 9}, 2));
    // Every binade, where the sum cannot overflow.
    if (type != DType::float64) table.push_back(weighted(type, {3, 700}, 100, any_bits()));
  }
  for (const std::int64_t classes : round_powers_of_two(2, 13)) {
    table.push_back(weighted(f32, {3, classes}, 41));
    table.push_back(
        categorical_case({op, f32, {classes}, {}, {}, window(-0.0, 1, classes - 1, 1)}, 9)
            .gives(constant(static_cast<double>(classes - 1))));
  }
  table.push_back(weighted(f32, {70001}, 5000));
  for (const std::int64_t classes : {1, 2, 40, 100, 200})
    table.push_back(weighted(f32, {67, classes}, 1));
  for (const Layout& layout : unusual_layouts()) {
    table.push_back(weighted(f32, {35, 600}, 7, varied(), layout));
    table.push_back(weighted(f32, {3, 4, 48}, 7, varied(), {}, layout));
  }
  for (const Dims& broadcast : {Dims{0}, Dims{1}}) {
    table.push_back(weighted(f32, {5, 600}, 7, varied(), {.broadcast = broadcast}));
  }
  table.push_back(weighted(f32, {2, 1, 2, 3, 2, 2, 3, 23}, 3, varied(), {.pad = 1}));
  for (const Dims& shape : {Dims{0, 5}, Dims{3, 0}, Dims{3, 5}}) {
    table.push_back(weighted(f32, shape, shape[0] == 0 ? 4 : 0));
  }
  for (const std::uint64_t offset : {std::uint64_t{1}, far_offset}) {
    table.push_back(
        categorical_case({op, f32, {3, 50}, {}, {}, between(0, 1)}, 30, DType::int32, offset));
  }

  table.push_back(categorical_case({op, f32, {17000000, 3}, {}, {}, between(0.5, 1)}, 1));
  for (const std::int64_t far : {two_to(31) + 5, two_to(32) + 5}) {
    table.push_back(
        categorical_case({op, DType::float16, {far + 90}, {}, {}, window(0, 1, far, 1)}, 99)
            .gives(constant(static_cast<double>(far))));
  }
  // Of two equal weights, the top bit of the draw chooses.
  Case many = categorical_case({op, f32, {2}, {}, {}, constant(1)}, two_to(31) + 77, DType::int32);
  many.spot = [](std::int64_t i) { return draw_at(static_cast<std::uint64_t>(i)) >> 63; };
  table.push_back(many);
}

/// Many short permutations. The reference makes just the one that holds a position.
void add_past(Table& table, std::int64_t n) {
  constexpr std::int64_t length = 52;
  Case c = permutation_case({"random_permutation", DType::int32, {n / length + 1, length}});
  c.spot = [](std::int64_t i) {
    Answer row({DType::int32, {length}});
    permutation_reference(static_cast<std::uint64_t>(i - i % length), 0, row);
    return row.buffer().at(i % length);
  };
  table.push_back(c);
}

}  // namespace

void add_sampling_cases(Table& table) {
  add_permutations(table);
  for (const std::int64_t n : huge_marks) add_past(table, n);
  add_categorical(table);
}

}  // namespace ulpzero::conformance
