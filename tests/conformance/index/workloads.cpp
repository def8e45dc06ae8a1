// Indexing in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <ulpzero/tests/conformance/index/index.hpp>
#include <ulpzero/tests/conformance/reference.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, std::int64_t count, const Values& indices,
         DType type = DType::float32) {
  return indexing({op, type, shape, 0, {}, normal()}, {DType::int64, {count}, {}, indices});
}

/// Adds what each of side^3 hexahedra gives to its eight corners, with `width` values at each.
Case assembly(std::int64_t side, std::int64_t width, const Layout& layout) {
  const std::int64_t n = side + 1;
  Operand corners{DType::int32, {side * side * side, 8}, layout, constant(0)};
  corners.edit = [side, n](const Tensor& tensor) {
    const Elements elements(tensor);
    for (std::int64_t i = 0; i < tensor.size(); ++i) {
      const Dims at = index_of(i, {side, side, side, 2, 2, 2});
      elements.store(i, static_cast<Bits>(
                            position_of({at[0] + at[3], at[1] + at[4], at[2] + at[5]}, {n, n, n})));
    }
  };
  Case c = indexing({"index_add", DType::float64, {n * n * n, width}, 0, layout, normal(), layout},
                    corners);
  return c.tag("hexahedra");
}

}  // namespace

void add_index_workloads(Table& table) {
  const std::string gradient = "take_gradient";
  for (const Dims& shape : {Dims{2, 1024, 68, 120}, Dims{2, 4194240}, Dims{2, 4194241}}) {
    table.push_back(row(gradient, shape, 1, constant(1)).founds("wide_take_gradient"));
  }
  for (const std::int64_t count : {768, 769, 1024, 1025, 2048, 2049}) {
    table.push_back(row(gradient, {1000, 64}, count, zipf(1000)).founds("embedding_sort"));
  }

  // With a plan, the target is the time of the fastest peer's atomics.
  const auto add_core = [&](Case c, double target, double atomics) {
    table.push_back(planned(c).extra_row(atomics));
    table.push_back(c.core_row(target));
  };
  add_core(row(gradient, {2, 8355840}, 1, uniform(0, 2)), 48, 62.2);
  add_core(row(gradient, {10497, 512}, 4096, zipf(10497)), 45, 24.1);
  add_core(row(gradient, {50257, 768}, 131072, zipf(50257)), 300, 393);
  add_core(row(gradient, {1048576, 64}, 2097152, uniform(0, 1048576)), 480, 708);
  add_core(row(gradient, {65536, 1}, 33554432, zipf(65536)), 1200, 6545);

  // A pair: repeated indices should take at most twice the time of spread ones.
  table.push_back(row(gradient, {40000, 128}, 262144, uniform(0, 40000)).extra_row());
  table.push_back(row(gradient, {40000, 128}, 262144, constant(7)).extra_row());
  table.push_back(row(gradient, {65536, 1}, 33554432, constant(7)).extra_row());
  table.push_back(row(gradient, {50257, 768}, 65536, zipf(50257), DType::bfloat16).extra_row());
  for (const Values& indices : {uniform(0, 40000), constant(7)}) {
    table.push_back(indexing({"index_add", DType::float32, {3, 40000}, 1, {}, normal()},
                             {DType::int64, {114688}, {}, indices})
                        .extra_row());
  }
  table.push_back(row("index_add", {100, 16}, 64, uniform(0, 100)).extra_row());
  table.push_back(row("index_add", {1048576, 64}, 65536, uniform(0, 1048576)).extra_row());
  table.push_back(assembly(100, 3, {}).extra_row());
  table.push_back(planned(assembly(100, 1, {})).extra_row());
  table.push_back(planned(assembly(100, 3, {})).extra_row());
  table.push_back(planned(assembly(100, 3, {.left = true})).extra_row());
  table.push_back(planned(assembly(12, 3, {})).extra_row());
  table.push_back(planned(row("take", {100, 16}, 64, uniform(0, 100))).extra_row());
  table.push_back(row("take", {100, 16}, 64, uniform(0, 100)).extra_row());
  table.push_back(row("take", {32768, 768}, 65536, uniform(0, 32768)).extra_row());
  table.push_back(row("take", {262144, 33}, 1048576, uniform(0, 262144)).extra_row());
  table.push_back(row("take", {65536, 1}, 16777216, uniform(0, 65536)).extra_row());
}

}  // namespace ulpzero::conformance
