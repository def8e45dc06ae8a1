// Indexing in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, std::int64_t count, const Values& indices,
         DType type = DType::float32) {
  return indexing({op, type, shape, 0, {}, normal()}, {DType::int64, {count}, {}, indices});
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

  table.push_back(row(gradient, {2, 8355840}, 1, uniform(0, 2)).core_row(48));
  table.push_back(row(gradient, {10497, 512}, 4096, zipf(10497)).core_row(45));
  table.push_back(row(gradient, {50257, 768}, 131072, zipf(50257)).core_row(300));
  table.push_back(row(gradient, {1048576, 64}, 2097152, uniform(0, 1048576)).core_row(480));
  table.push_back(row(gradient, {65536, 1}, 33554432, zipf(65536)).core_row(1200));

  // A pair: repeated indices should take at most twice the time of spread ones.
  table.push_back(row(gradient, {40000, 128}, 262144, uniform(0, 40000)).extra_row());
  table.push_back(row(gradient, {40000, 128}, 262144, constant(7)).extra_row());
  table.push_back(row(gradient, {65536, 1}, 33554432, constant(7)).extra_row());
  table.push_back(row(gradient, {50257, 768}, 65536, zipf(50257), DType::bfloat16).extra_row());
  table.push_back(row("take", {100, 16}, 64, uniform(0, 100)).extra_row());
  table.push_back(row("take", {32768, 768}, 65536, uniform(0, 32768)).extra_row());
  table.push_back(row("take", {262144, 33}, 1048576, uniform(0, 262144)).extra_row());
  table.push_back(row("take", {65536, 1}, 16777216, uniform(0, 65536)).extra_row());
}

}  // namespace ulpzero::conformance
