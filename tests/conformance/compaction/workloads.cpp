// The benchmark's rows: for each operator a small call, large ones, and the inputs that are cliffs.
#include <ulpzero/tests/conformance/compaction/compaction.hpp>

namespace ulpzero::conformance {
namespace {

constexpr std::int64_t n = two_to(25);

/// Storing the count would wait for the whole call.
Case without_count(Case c) {
  c.outputs.pop_back();
  return c;
}

/// Enough for what `one_in(period)` selects, and little more, since all of it counts as written.
std::int64_t room(std::int64_t length, std::int64_t period) {
  return length / period + length / 1024;
}

std::vector<Case> searches() {
  const auto ramp = [](std::int64_t length, std::int64_t count, const Values& values) {
    return searching({"searchsorted", f32, {length}, {}, {}, steps(0, 1, 1, length)},
                     {f32, {count}, {}, values}, SearchSide::left, i64, false);
  };
  return {ramp(100, 100, between(0, 100)), ramp(1000, n / 4, between(0, 1000)),
          ramp(two_to(24), n / 8, between(0, 0x1p24)), ramp(two_to(24), n / 8, zipf(two_to(24))),
          searching({"searchsorted", f32, {32768, 64}, {}, {}, normal()},
                    {f32, {32768, 128}, {}, normal()})};
}

std::vector<Case> compactions() {
  const Call vector{"compress", f32, {n}, {}, {}, normal()};
  return {compressing({"compress", f32, {1000}, {}, {}, normal()}, {one_in(2)}),
          compressing(vector, {one_in(2)}, room(n, 2)),
          compressing(vector, {one_in(100)}, room(n, 100)),
          compressing(vector, {constant(1)}, n),
          compressing({"compress", f32, {n / 4, 3}, 0, {}, normal()}, {one_in(2)}, room(n / 4, 2)),
          compressing({"compress", f32, {n / 256, 256}, 0, {}, normal()}, {one_in(2)}, 67000),
          finding_nonzero({"nonzero", DType::boolean, {1000}, {}, {}, one_in(2)}),
          finding_nonzero({"nonzero", DType::boolean, {n}, {}, {}, one_in(2)}, room(n, 2)),
          finding_nonzero({"nonzero", DType::boolean, {4 * n}, {}, {}, one_in(1000)},
                          room(4 * n, 1000)),
          finding_nonzero({"nonzero", f32, {5000, 7000}, {}, {}, one_in(10)}, room(35000000, 10)),
          finding_nonzero({"nonzero", f32, {5000, 7000}, {}, {.left = true}, one_in(10)},
                          room(35000000, 10)),
          finding_unique({"unique", i64, {1000}, {}, {}, uniform(0, 100)}),
          finding_unique({"unique", f32, {n / 4}, {}, {}, normal()}),
          finding_unique({"unique", i64, {n / 4}, {}, {}, uniform(0, 65536)},
                         {.counts = true, .inverse = true}, 65536),
          finding_unique({"unique", i64, {n / 4}, {}, {}, zipf(65536)},
                         {.counts = true, .inverse = true}, 65536),
          finding_unique({"unique", i64, {n / 4}, {}, {}, constant(7)},
                         {.counts = true, .inverse = true}, 1)};
}

std::vector<Case> counts() {
  const Operand weights{f32, {}, {}, normal()};
  const Call samples{"histogram", f32, {n}, {}, {}, normal()};
  std::vector<Case> rows{
      counting_bins({"bincount", i64, {1000}, {}, {}, uniform(0, 10)}, 10),
      counting_bins({"bincount", DType::uint8, {4 * n}, {}, {}, uniform(0, 256)}, 256),
      counting_bins({"bincount", i64, {n}, {}, {}, uniform(0, n / 8)}, n / 8),
      counting_bins({"bincount", i64, {n / 4}, {}, {}, zipf(65536)}, 65536, weights),
      even_histogram({"histogram", f32, {1000}, {}, {}, normal()}, 10, -3, 3),
      even_histogram(samples, 100, -3, 3),
      even_histogram({"histogram", f32, {n}, {}, {}, constant(1)}, 100, -3, 3),
      even_histogram(samples, 100000, -3, 3),
      edged_histogram(samples, {f32, {101}, {}, normal()}),
      even_histogram({"histogram", f32, {n / 4}, {}, {}, normal()}, 100, -3, 3, weights)};
  for (const std::int64_t bins : {256, 65536}) {
    for (const Values& values : {uniform(0, bins), zipf(bins), constant(7)}) {
      rows.push_back(counting_bins({"bincount", i64, {n}, {}, {}, values}, bins));
    }
  }
  return rows;
}

}  // namespace

void add_compaction_workloads(Table& table) {
  for (Case& c : searches()) table.push_back(c.extra_row());
  for (const Case& c : compactions()) table.push_back(without_count(c).extra_row());
  for (Case& c : counts()) table.push_back(c.extra_row());
}

}  // namespace ulpzero::conformance
