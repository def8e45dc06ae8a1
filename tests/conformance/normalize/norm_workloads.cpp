// The norms in real programs: the calls that broke other libraries, and the benchmark's rows.
#include <cmath>

#include <ulpzero/tests/conformance/normalize/norms.hpp>

namespace ulpzero::conformance {
namespace {

Case row(const std::string& op, const Dims& shape, DType type = f32,
         const NormVariant& variant = {}) {
  return norm_case({op, type, shape, 1, {}, normal()}, variant);
}

}  // namespace

void add_norm_workloads(Table& table) {
  constexpr NormVariant bare{.weight = false, .bias = false};
  table.push_back(norm_case({"rms_norm", f32, {65536, 1, 128}, -1, {}, steps(2, -4, 128, 2)},
                            {.eps = 0, .weight = false, .bias = false})
                      .gives(steps(1, -2, 128, 2)));
  const double unit = 1 / std::sqrt(1 + bare.eps);
  table.push_back(
      norm_case({"layer_norm", f32, {16, 3000, 3000, 16}, -1, {}, steps(1, -2, 1, 2)}, bare)
          .in_place(0)
          .gives(steps(unit, -2 * unit, 1, 2)));
  table.push_back(
      norm_case({"layer_norm", DType::bfloat16, {8388609, 3}, -1, {}, steps(-1, 1, 1, 3)}, bare)
          .gives(steps(-1.2265625, 1.2265625, 1, 3)));

  table.push_back(row("layer_norm", {65536, 1024}).core_row(188));
  table.push_back(row("layer_norm", {1048576, 64}).core_row(188));

  table.push_back(row("layer_norm", {8, 128}).extra_row());
  table.push_back(row("layer_norm", {16384, 4096}, DType::bfloat16).extra_row());
  table.push_back(row("rms_norm", {32768, 1024}, f32, {.bias = false}).extra_row());
  table.push_back(row("layer_norm_gradient", {32768, 1024}).extra_row());
  table.push_back(row("rms_norm_gradient", {32768, 1024}, f32, {.bias = false}).extra_row());
  table.push_back(row("batch_norm", {131072, 256}).extra_row());
  for (const std::string op : {"batch_norm", "batch_norm_inference", "batch_norm_gradient",
                               "batch_norm_inference_gradient"}) {
    table.push_back(row(op, {32, 256, 56, 56}).extra_row());
  }
}

}  // namespace ulpzero::conformance
