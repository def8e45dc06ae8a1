// Times users' kernels beside their twins on plain Kokkos: bench_kernels [LOG2_OF_ELEMENTS]
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include <ulpzero/kernels.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
using Teams = Kokkos::TeamPolicy<Exec>;
using Work = std::function<void()>;

namespace {

/// The least time of each, in seconds. They take turns, so that both meet the same noise.
std::pair<double, double> least_times(const Work& first, const Work& second) {
  double least[2] = {1e9, 1e9};
  const Kokkos::Timer whole;
  for (int turn = 0; turn < 10 || whole.seconds() < 0.5; ++turn) {
    const Kokkos::Timer timer;
    (turn % 2 == 0 ? first : second)();
    Exec().fence();
    least[turn % 2] = std::min(least[turn % 2], timer.seconds());
  }
  return {least[0], least[1]};
}

void row(const char* name, Index bytes, const Work& ours, const char* twin, const Work& theirs) {
  const auto [time, other] = least_times(ours, theirs);
  std::printf("%-26s %10.1f %8.1f   %-24s %10.1f %6.2f\n", name, time * 1e6,
              static_cast<double>(bytes) / time * 1e-9, twin, other * 1e6, time / other);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const long power = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 26;
  if (power < 12 || power > 30) {
    std::fprintf(stderr, "The argument is log2 of the elements, from 12 to 30.\n");
    return 2;
  }
  const Index n = Index{1} << power;
  const Exec exec;
  const Kokkos::View<double*> x("x", n);
  const Kokkos::View<double*> y("y", n);
  const Kokkos::View<float*> narrow("narrow", n);
  const Kokkos::View<double> out("out");
  ulpzero::random_normal(exec, {.seed = 1}, x);
  ulpzero::random_normal(exec, {.seed = 2}, narrow);
  double total = 0;
  float narrow_total = 0;
  std::printf("%-26s %10s %8s   %-24s %10s %6s\n", "ulpzero", "us", "GB/s", "twin", "us", "ratio");

  const auto copy = KOKKOS_LAMBDA(Index i) { y(i) = x(i); };
  row(
      "parallel_for, copy", 16 * n, [&] { ulpzero::parallel_for("", exec, n, copy); },
      "parallel_for", [&] { Kokkos::parallel_for(Range(0, n), copy); });

  const auto term = KOKKOS_LAMBDA(Index i) { return x(i); };
  const auto add = KOKKOS_LAMBDA(Index i, double& sum) { sum += x(i); };
  const Work kokkos_sum = [&] { Kokkos::parallel_reduce(Range(0, n), add, total); };
  row(
      "transform_reduce, double", 8 * n, [&] { ulpzero::transform_reduce("", exec, n, term); },
      "parallel_reduce", kokkos_sum);

  const auto narrow_term = KOKKOS_LAMBDA(Index i) { return narrow(i); };
  const auto narrow_add = KOKKOS_LAMBDA(Index i, float& sum) { sum += narrow(i); };
  row(
      "transform_reduce, float", 4 * n,
      [&] { ulpzero::transform_reduce("", exec, n, narrow_term); }, "parallel_reduce",
      [&] { Kokkos::parallel_reduce(Range(0, n), narrow_add, narrow_total); });

  const auto dots = KOKKOS_LAMBDA(Index i) {
    return Kokkos::Array<double, 2>{{x(i) * y(i), x(i) * x(i)}};
  };
  const auto add_dots = KOKKOS_LAMBDA(Index i, Kokkos::complex<double> & sums) {
    sums += Kokkos::complex<double>(x(i) * y(i), x(i) * x(i));
  };
  Kokkos::complex<double> pair;
  row(
      "transform_reduce, two dots", 16 * n, [&] { ulpzero::transform_reduce("", exec, n, dots); },
      "parallel_reduce", [&] { Kokkos::parallel_reduce(Range(0, n), add_dots, pair); });

  const Index planes = n >> 12;
  const auto cell = KOKKOS_LAMBDA(Index i, Index j, Index k) { return x((i * 32 + j) * 128 + k); };
  const auto add_cell = KOKKOS_LAMBDA(Index i, Index j, Index k, double& sum) {
    sum += x((i * 32 + j) * 128 + k);
  };
  using Cells =
      Kokkos::MDRangePolicy<Exec, Kokkos::IndexType<Index>,
                            Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;
  const Cells cells({0, 1, 1}, {planes, 31, 127});
  row(
      "transform_reduce, 3-D", 8 * planes * 30 * 126,
      [&] {
        ulpzero::transform_reduce("", exec, ulpzero::Box({0, 1, 1}, {planes, 31, 127}), cell);
      },
      "parallel_reduce, MDRange", [&] { Kokkos::parallel_reduce(cells, add_cell, total); });

  const auto keep = KOKKOS_LAMBDA(Index i, double prefix) { y(i) = prefix; };
  const auto add_and_keep = KOKKOS_LAMBDA(Index i, double& sum, bool last) {
    sum += x(i);
    if (last) y(i) = sum;
  };
  row(
      "transform_scan", 16 * n, [&] { ulpzero::transform_scan("", exec, n, term, keep); },
      "parallel_scan", [&] { Kokkos::parallel_scan(Range(0, n), add_and_keep); });

  constexpr int levels = 72;
  const Teams columns(static_cast<int>(n / levels), Kokkos::AUTO);
  const auto column_sum = KOKKOS_LAMBDA(const Teams::member_type& team) {
    const double* const column = &x(Index{team.league_rank()} * levels);
    const double sum = ulpzero::team_sum(team, levels, [&](Index k) { return column[k]; });
    Kokkos::single(Kokkos::PerTeam(team), [&] { y(team.league_rank()) = sum; });
  };
  const auto serial_sum = KOKKOS_LAMBDA(const Teams::member_type& team) {
    const double* const column = &x(Index{team.league_rank()} * levels);
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      double sum = 0;
      for (int k = 0; k < levels; ++k) sum += column[k];
      y(team.league_rank()) = sum;
    });
  };
  row(
      "team_sum, 72 levels", 8 * n, [&] { Kokkos::parallel_for(columns, column_sum); },
      "a loop in one thread", [&] { Kokkos::parallel_for(columns, serial_sum); });

  const auto add_exactly = KOKKOS_LAMBDA(Index i, ulpzero::ExactAccumulator & sum) { sum += x(i); };
  ulpzero::ExactAccumulator exact;
  row(
      "ExactSum", 8 * n,
      [&] { Kokkos::parallel_reduce(Range(0, n), add_exactly, ulpzero::ExactSum(exact)); },
      "parallel_reduce", kokkos_sum);
  row(
      "exact_sum", 8 * n, [&] { ulpzero::exact_sum(exec, x, out); }, "ulpzero::sum",
      [&] { ulpzero::sum(exec, x, out); });
}
