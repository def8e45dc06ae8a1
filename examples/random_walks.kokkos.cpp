// Prices an option by a hundred thousand random walks. Every device prints the same digits.
#include <cstdio>

#include <ulpzero/ulpzero.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int walks = 100'000;
  const int days = 250;

  // path = np.exp(np.cumulative_sum(rng.normal(0, 0.01, (walks, days)), axis=1))
  const Kokkos::View<float**> path("path", walks, days);
  ulpzero::random_normal(exec, {.seed = 7}, path, {.std = 0.01});
  ulpzero::cumulative_sum(exec, path, path, {.axis = 1});
  ulpzero::exp(exec, path, path);

  // payoff = np.clip(path[:, -20:].mean(axis=1) - 1.05, 0, None)
  const Kokkos::View<float*> payoff("payoff", walks);
  ulpzero::mean(exec, ulpzero::slice(path, 1, {.start = -20}), payoff, {.axis = 1});
  ulpzero::subtract(exec, payoff, 1.05, payoff);
  ulpzero::clip(exec, payoff, payoff, {.min = 0});

  const Kokkos::View<float> price("price");
  ulpzero::mean(exec, payoff, price);
  float result = 0;
  Kokkos::deep_copy(result, price);
  std::printf("%.9g\n", result);
}
