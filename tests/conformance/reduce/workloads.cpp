// Reductions from real programs: those that broke other libraries, and the benchmark's rows.
#include <ulpzero/tests/conformance/reduce/reduce.hpp>

namespace ulpzero::conformance {
namespace {

void add_founding(Table& table) {
  for (const std::int64_t rows : {851968, 65535, 65536, 65537}) {
    table.push_back(reduction({"sum", f32, {rows, 2}, 1}).founds("many_row_sum"));
  }
  table.push_back(reduction({"mean", f32, {98304}}).founds("many_row_softmax"));
  // As in a gradient of `take`, one half is zero and so all ties.
  const std::int64_t half = std::int64_t{1024} * 68 * 120;
  for (const Values& values : {varied(), window(0, 1, half + half / 3, half / 2)}) {
    table.push_back(
        reduction({"argmax", f32, {2, 1024, 68, 120}, 1, {}, values}).founds("wide_take_gradient"));
  }
}

Case row(const std::string& op, const Dims& shape, const Axes& axis, DType type = f32,
         const Layout& layout = {}) {
  return reduction({op, type, shape, axis, layout, op == "prod" ? near_one() : normal()});
}

void add_benchmarks(Table& table) {
  table.push_back(row("sum", {268435456}, 0).core_row(358));
  table.push_back(row("sum", {851968, 2}, 1).core_row(8));
  table.push_back(row("sum", {851968, 100}, 1).core_row(122));
  table.push_back(row("sum", {100, 851968}, 0).core_row(122));
  table.push_back(row("sum", {33554432, 3}, 1).core_row(185));
  table.push_back(row("sum", {33554432, 3}, 0).core_row(145));
  table.push_back(row("sum", {64, 256, 3136}, {0, 2}).core_row(76));
  table.push_back(row("var", {65536, 1000}, 1).core_row(93));
  table.push_back(row("argmax", {134217728}, 0).core_row(188));
  table.push_back(row("argmax", {8, 21, 524288}, 1).core_row(140));
  table.push_back(row("argmax", {2048, 50257}, 1).core_row(148));

  table.push_back(row("sum", {1024}, 0).extra_row(5));
  // 70% of the H100's copy bandwidth.
  table.push_back(row("sum", {512, 512, 512}, {}, f32, {.left = true}).extra_row(257));
  table.push_back(row("sum", {509, 515, 513}, {}, f32, {.left = true}).extra_row(257));
  table.push_back(row("sum", {32768, 1001}, 1).extra_row());
  table.push_back(row("sum", {1001, 32767}, 0).extra_row());
  for (const DType type : {DType::float16, DType::float64, DType::int32, DType::uint8}) {
    table.push_back(row("sum", {8192, 4096}, 1, type).extra_row());
  }
  for (const std::string& op : reduce_family().operators) {
    if (op == "sum" || op == "var" || op == "argmax") continue;
    table.push_back(row(op, {8192, 4096}, 1).extra_row());
  }
}

}  // namespace

void add_reduce_workloads(Table& table) {
  add_founding(table);
  add_benchmarks(table);
}

}  // namespace ulpzero::conformance
