// Softmax in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <ulpzero/tests/conformance/normalize/normalize.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, int axis, DType type = DType::float32) {
  return normalization({op, type, shape, axis, {}, normal()});
}

}  // namespace

void add_normalize_workloads(Table& table) {
  for (const std::string op : {"softmax", "log_softmax"}) {
    for (const std::int64_t classes : {1, 2, 3, 256}) {
      table.push_back(
          normalization({op, DType::float32, {98304, classes}, 1}).founds("many_row_softmax"));
    }
  }

  table.push_back(row("softmax", {98304, 2}, 1).core_row(6));
  table.push_back(row("softmax", {98304, 256}, 1).core_row(72));
  table.push_back(row("softmax", {16777216, 4}, 1).core_row(190));
  table.push_back(row("softmax", {2097152, 33}, 1).core_row(215));
  table.push_back(row("softmax", {65536, 1000}, 1).core_row(188));
  table.push_back(row("softmax", {2048, 50257}, 1).core_row(360));
  table.push_back(row("softmax", {8, 8388608}, 1).core_row(400));
  table.push_back(row("softmax", {8, 21, 524288}, 1).core_row(260));
  table.push_back(row("softmax", {65536, 1024}, 0).core_row(400));
  table.push_back(row("softmax", {32768, 4096}, 1, DType::bfloat16).core_row(215));

  table.push_back(row("softmax", {8, 128}, 1).extra_row(5));
  table.push_back(row("softmax", {32768, 1001}, 1).extra_row());
  table.push_back(row("softmax", {16384, 1024}, 1, DType::float64).extra_row());
  for (const std::string op : {"log_softmax", "softmax_gradient", "log_softmax_gradient"}) {
    table.push_back(row(op, {32768, 1024}, 1).extra_row());
  }
}

}  // namespace ulpzero::conformance
