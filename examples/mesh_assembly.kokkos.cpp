// Adds the loads of a mesh's cells to its nodes, under two numberings of both. With the cells'
// global numbers as keys, every node gets the same bits either way, on every device.
#include <cstdio>

#include <ulpzero/ulpzero.hpp>

constexpr int side = 300;
constexpr int cells = side * side;
constexpr int nodes = (side + 1) * (side + 1);

// The total load on each node, in global order. `shuffle` stands for a mesh partitioner: it is
// prime to both counts, so multiplying by it renumbers the cells and the nodes.
Kokkos::View<float*> assemble(const Kokkos::DefaultExecutionSpace& exec, int shuffle) {
  const Kokkos::View<int*> local("local node", nodes);
  const Kokkos::View<int* [4]> corners("corners", cells);
  const Kokkos::View<int* [4]> keys("keys", cells);
  const Kokkos::View<float* [4]> loads("loads", cells);
  Kokkos::parallel_for(
      "nodes", nodes, KOKKOS_LAMBDA(int node) { local(node) = node * shuffle % nodes; });
  Kokkos::parallel_for(
      "cells", cells, KOKKOS_LAMBDA(int cell) {
        const int global = cell * shuffle % cells;
        for (int k = 0; k < 4; ++k) {
          corners(cell, k) = local((global / side + k / 2) * (side + 1) + global % side + k % 2);
          keys(cell, k) = global;
          loads(cell, k) = 1 / static_cast<float>(1 + (4 * global + k) % 97);
        }
      });

  const ulpzero::IndexPlan plan(exec, corners, nodes, {.keys = keys});  // Checks and sorts, once.
  const Kokkos::View<float*> total("total", nodes);
  for (int step = 0; step < 10; ++step) {
    ulpzero::index_add(exec, loads, plan, total);  // np.add.at(total, corners, loads)
  }

  Kokkos::View<float*> in_order("in order", nodes);
  ulpzero::take(exec, total, local, in_order);
  return in_order;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const auto first = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), assemble(exec, 1));
  const auto second =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), assemble(exec, 7919));

  int differ = 0;
  for (int node = 0; node < nodes; ++node) differ += first(node) != second(node) ? 1 : 0;
  std::printf("%d of %d nodes differ; the middle one has %.9g\n", differ, nodes, first(nodes / 2));
  return differ == 0 ? 0 : 1;
}
