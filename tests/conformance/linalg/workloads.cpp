// The benchmark's rows of matrix products.
#include <ulpzero/tests/conformance/linalg/linalg.hpp>

namespace ulpzero::conformance {
namespace {

constexpr Layout transposed{.left = true};

Case row(DType type, const Dims& a, const Dims& b, const Layout& a_layout = {},
         const Layout& b_layout = {}, const std::optional<Dims>& bias = {}) {
  return matmul_case({type, a, b, bias, normal(), a_layout, b_layout}).extra_row();
}

Case square(DType type, std::int64_t side) { return row(type, {side, side}, {side, side}); }

}  // namespace

void add_matmul_workloads(Table& table) {
  table.push_back(square(f32, 4096).core_row(3100));
  table.push_back(square(f64, 4096).core_row(2700));
  table.push_back(row(f32, {64, 40960}, {40960, 5}).core_row(20));

  table.push_back(square(DType::bfloat16, 4096));
  table.push_back(square(DType::float16, 2048));
  for (const std::int64_t side : {16, 256, 1000, 2048}) {
    for (const DType type : {f32, f64}) table.push_back(square(type, side));
  }
  // A linear layer, and its gradients for the input and for the weight.
  table.push_back(row(f32, {4096, 768}, {768, 3072}, {}, transposed, Dims{3072}));
  table.push_back(row(f32, {4096, 3072}, {3072, 768}));
  table.push_back(row(f32, {3072, 4096}, {4096, 768}, transposed));

  table.push_back(row(f32, {8192, 8192}, {8192}));
  table.push_back(row(f32, {8192}, {8192, 8192}));
  table.push_back(row(f64, {5001, 7001}, {7001}));
  table.push_back(row(DType::bfloat16, {32000, 4096}, {4096}));
  table.push_back(row(f32, {1048576, 64}, {64}));
  table.push_back(row(f32, {two_to(26)}, {two_to(26)}));
  table.push_back(row(f32, {8, 4096}, {4096, 11008}, {}, transposed));
  table.push_back(row(f32, {32, 1048576}, {1048576, 32}, transposed));
  table.push_back(row(f32, {4194304, 3}, {3, 3}));

  table.push_back(row(f32, {1048576, 4, 4}, {1048576, 4, 4}));
  table.push_back(row(f64, {100000, 12, 12}, {100000, 12, 12}));
  table.push_back(row(f32, {96, 512, 64}, {96, 64, 512}, {}, {.order = {0, 2, 1}}));
  table.push_back(row(f32, {96, 512, 512}, {96, 512, 64}));
}

}  // namespace ulpzero::conformance
