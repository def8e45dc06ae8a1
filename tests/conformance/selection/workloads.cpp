// The benchmark's rows.
#include <ulpzero/tests/conformance/selection/selection.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const Dims& shape, std::int64_t k, const Values& values = normal(),
         DType type = DType::float32, int axis = -1) {
  return top_k_case({"top_k", type, shape, axis, {}, values}, {k});
}

/// With rows of sorted, equal, Zipf and reversed values, none of which should take twice as long.
void add_core(Table& table, const Dims& shape, std::int64_t k, double target_us) {
  table.push_back(row(shape, k).core_row(target_us));
  const std::int64_t length = shape[shape.size() - 1];
  for (const Values& values : {steps(0, 1, 1, length), constant(1), zipf(length)}) {
    table.push_back(row(shape, k, values).extra_row());
  }
  table.push_back(row(shape, k, steps(0, -1, 1, length)).tag("reversed").extra_row());
}

}  // namespace

void add_selection_workloads(Table& table) {
  add_core(table, {256, 128256}, 50, 120);
  add_core(table, {two_to(26)}, 1000, 280);
  add_core(table, {two_to(20), 64}, 8, 300);

  table.push_back(row({2000000}, 1000).extra_row());  // It should beat sorting them.
  table.push_back(row({8, 100}, 5).extra_row());
  table.push_back(row({50257}, 50).extra_row());
  table.push_back(row({32768, 1000}, 5).extra_row());
  table.push_back(row({65536, 256}, 8).extra_row());
  table.push_back(row({131072, 128}, 32).extra_row());
  table.push_back(row({16384, 1000}, 100).extra_row());
  table.push_back(row({16384, 1000}, 100, constant(1)).extra_row());
  table.push_back(row({1024, 16384}, 2048).extra_row());
  table.push_back(row({two_to(24)}, two_to(20)).extra_row());
  table.push_back(row({256, 50257}, 40, normal(), DType::bfloat16).extra_row());
  table.push_back(row({4096, 4096}, 10, normal(), DType::float64).extra_row());
  table.push_back(row({4096, 4096}, 10, normal(), DType::float32, 0).extra_row());

  for (const Dims& shape : {Dims{two_to(22)}, Dims{65536, 52}}) {
    table.push_back(permutation_case({"random_permutation", DType::int64, shape}).extra_row());
  }
  const auto add_draws = [&](const Dims& shape, std::int64_t draws) {
    table.push_back(categorical_case(
                        {"random_categorical", DType::float32, shape, {}, {}, between(0, 1)}, draws)
                        .extra_row());
  };
  add_draws({256, 128256}, 1);
  add_draws({two_to(20), 10}, 1);
  add_draws({two_to(22)}, two_to(22));
  add_draws({1000}, two_to(22));
}

}  // namespace ulpzero::conformance
