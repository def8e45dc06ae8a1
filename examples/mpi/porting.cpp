// The code of docs/porting.md. Each pair must agree but for rounding.
#include <cmath>
#include <cstdint>
#include <cstdio>

#include <ulpzero/kernels.hpp>
#include <ulpzero/mpi.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Vector = Kokkos::View<double*>;

constexpr Index n = 10000;
constexpr Index nodes = 100;

bool near(const char* name, double before, double after) {
  std::printf("%-16s %.17g %.17g\n", name, before, after);
  return std::abs(before - after) <= 1e-12 * std::abs(before);
}

double energy_before(const Exec& exec, const Vector& mass, const Vector& speed) {
  double energy = 0;
  Kokkos::parallel_reduce(
      "energy", Kokkos::RangePolicy<>(exec, 0, n),
      KOKKOS_LAMBDA(Index i, double& sum) { sum += mass(i) * speed(i) * speed(i); }, energy);
  return energy;
}

double energy_after(const Exec& exec, const Vector& mass, const Vector& speed) {
  const double energy = ulpzero::transform_reduce(
      "energy", exec, n, KOKKOS_LAMBDA(Index i) { return mass(i) * speed(i) * speed(i); });
  return energy;
}

void deposit_before(const Exec& exec, const Vector& mass, const Kokkos::View<int*>& node,
                    const Vector& density) {
  Kokkos::parallel_for(
      "deposit", Kokkos::RangePolicy<>(exec, 0, n),
      KOKKOS_LAMBDA(Index i) { Kokkos::atomic_add(&density(node(i)), mass(i)); });
}

void deposit_after(const Exec& exec, const Vector& mass, const Kokkos::View<int*>& node,
                   const Vector& density) {
  const ulpzero::IndexPlan plan(exec, node, nodes);  // Once for each mesh.
  ulpzero::index_add(exec, mass, plan, density);     // In each step.
}

double total_before(const Exec& exec, const Vector& mass) {
  double total = 0;
  Kokkos::parallel_reduce(
      "total", Kokkos::RangePolicy<>(exec, 0, n),
      KOKKOS_LAMBDA(Index i, double& sum) { sum += mass(i); }, total);
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

double total_after(const Exec& exec, const Vector& mass) {
  const ulpzero::mpi::Partition partition(MPI_COMM_WORLD, n);  // Once.
  double total = 0;
  ulpzero::mpi::sum(exec, partition, mass, {&total, {}});
  return total;
}

double total_exactly(const Exec& exec, const Vector& mass) {
  ulpzero::ExactAccumulator sums;
  Kokkos::parallel_reduce(
      "total", Kokkos::RangePolicy<>(exec, 0, n),
      KOKKOS_LAMBDA(Index i, ulpzero::ExactAccumulator & sum) { sum += mass(i); },
      ulpzero::ExactSum(sums));
  MPI_Allreduce(MPI_IN_PLACE, &sums, 1, ulpzero::mpi::exact_datatype(), ulpzero::mpi::exact_op(),
                MPI_COMM_WORLD);
  const double total = sums.round();
  return total;
}

bool all_agree() {
  const Exec exec;
  const Vector mass("mass", n), speed("speed", n), before("before", nodes), after("after", nodes);
  const Kokkos::View<int*> node("node", n);
  ulpzero::random_uniform(exec, {.stream = 0}, mass);
  ulpzero::random_normal(exec, {.stream = 1}, speed);
  ulpzero::random_integers(exec, {.stream = 2}, node, {.high = nodes});
  deposit_before(exec, mass, node, before);
  deposit_after(exec, mass, node, after);
  const auto middle = [](const Vector& density) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), density)(nodes / 2);
  };

  const double total = total_before(exec, mass);
  bool agree =
      near("parallel_reduce", energy_before(exec, mass, speed), energy_after(exec, mass, speed));
  agree &= near("atomic_add", middle(before), middle(after));
  agree &= near("MPI_Allreduce", total, total_after(exec, mass));
  agree &= near("exactly", total, total_exactly(exec, mass));
  return agree;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool agree = all_agree();
  Kokkos::finalize();
  MPI_Finalize();
  return agree ? 0 : 1;
}
