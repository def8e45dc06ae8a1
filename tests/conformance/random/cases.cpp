// The random operators over types, options, layouts, and offsets into the stream.
#include <limits>

#include <ulpzero/tests/conformance/random/random.hpp>

namespace ulpzero::conformance {
namespace {

Call of(const char* op, DType type, const Dims& shape, const Layout& out = {}) {
  return {op, type, shape, {}, {}, special(9), out};
}

Distribution integers(std::int64_t low, std::int64_t high) { return {.low = low, .high = high}; }

/// One for each way of reading the stream: one, two or four words an element, alone or in pairs.
struct Form {
  const char* op;
  DType type;
  Distribution distribution = {};
};

std::vector<Form> forms() {
  return {{"random_uniform", f32},
          {"random_uniform", DType::float64},
          {"random_normal", f32},
          {"random_normal", DType::float64},
          {"random_integers", i32, integers(-5, 1000)},
          {"random_integers", i64, integers(-5, two_to(40))},
          {"random_bernoulli", DType::boolean},
          {"dropout", f32},
          {"dropout", DType::bfloat16}};
}

void add_options(Table& table) {
  const auto add = [&](const char* op, DType type, const Distribution& distribution) {
    table.push_back(drawing(of(op, type, {3001}), distribution));
  };
  for (const DType type : floating_dtypes) {
    // In the last three, values round up to `high` unless they are held below it.
    for (const Distribution& range :
         {Distribution{0, 1}, {-3.3, 0.1}, {0, 1e-6}, {-1e-6, 0}, {-1032, -1024}, {1024, 1032}}) {
      add("random_uniform", type, range);
    }
    for (const Distribution& moments : {Distribution{0, 1}, {-3.3, 0.1}, {2, 0}}) {
      add("random_normal", type, moments);
    }
    for (const double p : {0.0, 0.1, 0.999, 1.0}) add("dropout", type, {.p = p});
  }
  for (const DType type : all_dtypes) add("random_bernoulli", type, {});
  for (const double p : {0.0, 1e-3, 1.0}) add("random_bernoulli", f32, {.p = p});

  using Limits = std::numeric_limits<std::int64_t>;
  add("random_integers", DType::boolean, integers(0, 2));
  add("random_integers", DType::uint8, integers(0, 256));
  add("random_integers", DType::uint8, integers(200, 207));
  for (const DType type : {i32, i64}) {
    add("random_integers", type, integers(-7, -6));
    add("random_integers", type, integers(-two_to(31), two_to(31) - 1));
    add("random_integers", type, integers(-two_to(31), two_to(31)));
  }
  add("random_integers", i64, integers(Limits::max() - 10, Limits::max()));
  add("random_integers", i64, integers(-3, two_to(62) / 3));
  add("random_integers", i64, integers(Limits::min(), Limits::max()));
}

void add_shapes(Table& table) {
  for (const Form& form : forms()) {
    const auto add = [&](const Dims& shape, const Layout& out, std::int64_t offset) {
      table.push_back(drawing(of(form.op, form.type, shape, out), form.distribution,
                              static_cast<std::uint64_t>(offset)));
    };
    for (const Dims& shape : {Dims{}, {0}, {3}, {70001}}) add(shape, {}, 0);
    for (const Layout& layout : unusual_layouts()) add({37, 53}, layout, 0);
    add({2, 3, 2, 3, 2, 3, 2, 5}, {.left = true, .pad = 1}, 1);
    // Each place in a block, then carries out of the low half of the element's and block's numbers.
    for (const std::int64_t offset :
         {two_to(0), two_to(1), two_to(1) + 1, two_to(2), two_to(32) - 501, two_to(33) - 502,
          two_to(34) - 500, std::numeric_limits<std::int64_t>::max() - 1002}) {
      add({1003}, {}, offset);
    }
    add({two_to(22) + 1}, {.offset = 1}, 3);
    add({70001, 65}, {.left = true}, two_to(34) - two_to(21));
  }
  for (const Layout& layout : unusual_layouts()) {
    table.push_back(drawing({"dropout", f32, {37, 53}, {}, layout}));
    table.push_back(drawing({"dropout", f32, {37, 53}, {}, layout}).in_place(0));
  }
  table.push_back(drawing({"dropout", f32, {37, 53}, {}, {.broadcast = {0}}}));
  table.push_back(drawing({"dropout", f32, {70001}}).in_place(0));
}

/// The kernels count in 32 bits, so the host must split all of these.
void add_huge(Table& table) {
  constexpr std::int64_t n = two_to(32);
  table.push_back(drawing(of("random_bernoulli", DType::boolean, {n + 1027}), {}, 3));
  table.push_back(drawing(of("random_bernoulli", DType::boolean, {65537, 65539}, {.left = true})));
  table.push_back(drawing(of("random_integers", DType::uint8, {n + 5}), integers(0, 100), n + 1));
  table.push_back(drawing(of("random_uniform", f32, {n / 2 + 5}), {}, 3 * n + n / 2));
  table.push_back(drawing(of("random_normal", DType::bfloat16, {n + 5}), {}, 1));
  table.push_back(drawing({"dropout", DType::bfloat16, {n + 5}, {}, {}, constant(3)}).in_place(0));
}

}  // namespace

void add_random_cases(Table& table) {
  add_options(table);
  add_shapes(table);
  add_huge(table);
}

}  // namespace ulpzero::conformance
