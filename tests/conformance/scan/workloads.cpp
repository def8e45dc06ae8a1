// The benchmark's rows of scans.
#include <ulpzero/tests/conformance/scan/scan.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, int axis, DType type = DType::float32) {
  const Values values = op == "cumulative_prod" ? near_one() : normal();
  return scanning({op, type, shape, axis, {}, values});
}

}  // namespace

void add_scan_workloads(Table& table) {
  const std::string sum = "cumulative_sum";
  table.push_back(row(sum, {134217728}, 0).core_row(460));
  table.push_back(row(sum, {65536, 1000}, 1).core_row(188));
  table.push_back(row(sum, {8, 8388608}, 1).core_row(240));
  table.push_back(row(sum, {1048576, 64}, 0).core_row(290));

  table.push_back(row(sum, {2097152, 33}, 1).extra_row());
  table.push_back(row(sum, {1024, 50257}, 1).extra_row());
  table.push_back(row(sum, {33554432}, 0, DType::int32).extra_row());
  for (const std::string op : {"cumulative_prod", "cumulative_max", "cumulative_min"}) {
    table.push_back(row(op, {32768, 1024}, 1).extra_row());
  }
}

}  // namespace ulpzero::conformance
