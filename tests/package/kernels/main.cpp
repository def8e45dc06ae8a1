// A user's own kernels. It prints results that a running sum or a fused multiply-add would change.
#include <cstdint>
#include <cstdio>

#include <ulpzero/kernels.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const double near_one = argc + 0x1p-30;  // The compiler cannot see this value.

  const auto terms = KOKKOS_LAMBDA(std::int64_t i, std::int64_t j) {
    return Kokkos::Array<double, 2>{{i + j == 0 ? 0x1p53 : 1, near_one * near_one - 1}};
  };
  const auto sums = ulpzero::transform_reduce("sums", exec, ulpzero::Box({32, 64}), terms);
  std::printf("%.0f %a\n", sums[0] - 0x1p53, sums[1]);
}
