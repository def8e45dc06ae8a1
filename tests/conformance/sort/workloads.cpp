// Sorts in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <ulpzero/tests/conformance/sort/sort.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const Dims& shape, const Values& values = normal(), DType type = f32, int axis = -1) {
  return sorting({"sort", type, shape, axis, {}, values}, {.indices = true});
}

}  // namespace

void add_sort_workloads(Table& table) {
  for (const std::int64_t count : {768, 769, 1024, 1025, 2048, 2049}) {
    table.push_back(
        sorting({"sort_by_key", DType::int64, {count}, 0, {}, zipf(1000)}, {.values = DType::int64})
            .founds("embedding_sort"));
  }

  table.push_back(row({33554432}).core_row(1500));
  table.push_back(row({1048576, 32}).core_row(260));
  table.push_back(row({32768, 1000}).core_row(560));
  table.push_back(row({256, 128256}).core_row(1400));

  // Sorted, reversed, equal and Zipf keys should take at most twice the time of uniform ones.
  constexpr std::int64_t n = two_to(24);
  for (const Dims& shape : {Dims{n}, {128, n / 128}}) {
    for (const Values& values : {between(-1, 1), steps(0, 1, 1, n), constant(7), zipf(65536)})
      table.push_back(row(shape, values).extra_row());
    table.push_back(row(shape, steps(n, -1, 1, n)).tag("reversed").extra_row());
  }

  table.push_back(row({100}).extra_row());
  table.push_back(row({two_to(23), 2}).extra_row());
  table.push_back(row({two_to(19), 33}).extra_row());
  table.push_back(row({16384, 1025}).extra_row());
  table.push_back(row({4096, 4097}).extra_row());
  table.push_back(row({300, 50000}, normal(), f32, 0).extra_row());
  table.push_back(row({50000, 300}, normal(), f32, 0).extra_row());
  table.push_back(row({128, 50257}, normal(), DType::bfloat16).extra_row());
  table.push_back(row({32768, 200}, normal(), DType::float64).extra_row());
  table.push_back(sorting({"sort", f32, {n}, -1, {}, normal()}).extra_row());
  table.push_back(sorting({"sort", f32, {16384, 1000}, -1, {}, normal()}).extra_row());
  table.push_back(sorting({"argsort", DType::float64, {n / 2}, -1, {}, normal()}).extra_row());
  table.push_back(
      sorting({"sort_by_key", DType::int64, {n / 2}, -1, {}, uniform(0, n)}, {.values = f32})
          .extra_row());
}

}  // namespace ulpzero::conformance
