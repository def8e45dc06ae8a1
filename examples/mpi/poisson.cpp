// Solves a 3-D Poisson problem by conjugate gradients, and prints every residual in full.
//
//   mpirun -n RANKS example_poisson tree|exact|plain [N [ITERATIONS]]
//
// The three differ only in their dot product. With `tree` the N^3 grid is cut into slabs, and with
// `exact` into blocks; either prints the same on any number of ranks and on any device. `plain` is
// the usual way, on slabs, and drifts.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <ulpzero/kernels.hpp>
#include <ulpzero/mpi.hpp>

using Index = std::int64_t;
using Vector = Kokkos::View<double*>;  // A block of the grid, in C order.

// This rank's block, and the faces of its six neighbours. The faces stay 0 at the boundary.
struct Block {
  Kokkos::DefaultExecutionSpace exec;
  MPI_Comm comm = MPI_COMM_NULL;
  Kokkos::Array<Index, 3> start{}, size{};
  Index cells = 1;
  Vector faces[3][2], outgoing[3];
  Kokkos::View<double*, Kokkos::HostSpace> staged[3];

  // A 0 in `cuts` lets MPI choose how many ranks lie along that axis.
  Block(Index n, Kokkos::Array<int, 3> cuts) {
    int ranks = 0, place[3], periodic[3] = {};
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, cuts.data());
    MPI_Cart_create(MPI_COMM_WORLD, 3, cuts.data(), periodic, /*reorder=*/0, &comm);
    MPI_Cart_get(comm, 3, cuts.data(), periodic, place);
    for (int axis = 0; axis < 3; ++axis) {
      start[axis] = n * place[axis] / cuts[axis];
      size[axis] = n * (place[axis] + 1) / cuts[axis] - start[axis];
      cells *= size[axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (Vector& face : faces[axis]) face = Vector("face", cells / size[axis]);
      outgoing[axis] = Vector("outgoing", cells / size[axis]);
      staged[axis] = Kokkos::View<double*, Kokkos::HostSpace>("staged", cells / size[axis]);
    }
  }

  // Sends the layer of p at one end of an axis, and receives the face at the other.
  void pass_face(const Vector& p, int axis, int end) const {
    int from = 0, to = 0;
    MPI_Cart_shift(comm, axis, end == 0 ? -1 : 1, &from, &to);
    const Vector layer = outgoing[axis];
    const auto count = static_cast<int>(layer.size());
    if (to != MPI_PROC_NULL) {
      const Index inner = axis == 0 ? size[1] * size[2] : axis == 1 ? size[2] : 1;
      const Index length = size[axis], at = end * (length - 1);
      ulpzero::parallel_for(
          "pack", exec, count,
          KOKKOS_LAMBDA(Index i) { layer(i) = p((i / inner * length + at) * inner + i % inner); });
      Kokkos::deep_copy(exec, staged[axis], layer);
    }
    if (to == MPI_PROC_NULL && from == MPI_PROC_NULL) return;
    exec.fence();
    MPI_Sendrecv_replace(staged[axis].data(), count, MPI_DOUBLE, to, 0, from, 0, comm,
                         MPI_STATUS_IGNORE);
    if (from == MPI_PROC_NULL) return;
    Kokkos::deep_copy(exec, faces[axis][1 - end], staged[axis]);
    exec.fence();
  }

  // q = A p, for the seven-point Laplacian.
  void apply(const Vector& p, const Vector& q) const {
    for (int face = 0; face < 6; ++face) pass_face(p, face / 2, face % 2);
    const Index nx = size[0], ny = size[1], nz = size[2];
    const Vector west = faces[0][0], east = faces[0][1], south = faces[1][0], north = faces[1][1],
                 below = faces[2][0], above = faces[2][1];
    ulpzero::parallel_for(
        "stencil", exec, ulpzero::Box({nx, ny, nz}), KOKKOS_LAMBDA(Index i, Index j, Index k) {
          const Index c = (i * ny + j) * nz + k;
          q(c) = 6 * p(c) - (i > 0 ? p(c - ny * nz) : west(j * nz + k)) -
                 (i < nx - 1 ? p(c + ny * nz) : east(j * nz + k)) -
                 (j > 0 ? p(c - nz) : south(i * nz + k)) -
                 (j < ny - 1 ? p(c + nz) : north(i * nz + k)) -
                 (k > 0 ? p(c - 1) : below(i * ny + j)) -
                 (k < nz - 1 ? p(c + 1) : above(i * ny + j));
        });
  }
};

double dot(std::string_view method, const Block& block, const ulpzero::mpi::Partition& partition,
           const Vector& a, const Vector& b) {
  double result = 0;
  if (method == "tree") {
    ulpzero::mpi::vecdot(block.exec, partition, a, b, {&result, {}});
  } else if (method == "exact") {
    ulpzero::mpi::exact_dot(block.exec, partition, a, b, {&result, {}});
  } else {
    Kokkos::parallel_reduce(
        "dot", Kokkos::RangePolicy<>(block.exec, 0, block.cells),
        KOKKOS_LAMBDA(Index i, double& sum) { sum += a(i) * b(i); }, result);
    MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_DOUBLE, MPI_SUM, block.comm);
  }
  return result;
}

void solve(std::string_view method, Index n, int iterations, bool prints) {
  const int across = method == "exact" ? 0 : 1;
  Block block(n, {{0, across, across}});
  const ulpzero::mpi::Partition partition(block.comm, block.cells);
  const Vector x("x", block.cells), r("r", block.cells), p("p", block.cells), q("q", block.cells);
  const auto start = block.start, size = block.size;
  ulpzero::parallel_for(
      "source", block.exec, ulpzero::Box({size[0], size[1], size[2]}),
      KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index global = ((start[0] + i) * n + start[1] + j) * n + start[2] + k;
        const Index c = (i * size[1] + j) * size[2] + k;
        p(c) = r(c) = 1 / static_cast<double>(1 + global % 97);
      });

  double rr = dot(method, block, partition, r, r);
  const double began = MPI_Wtime();
  int done = 0;
  for (; done < iterations && rr > 0; ++done) {
    block.apply(p, q);
    const double alpha = rr / dot(method, block, partition, p, q);
    ulpzero::parallel_for(
        "step", block.exec, block.cells, KOKKOS_LAMBDA(Index i) {
          x(i) += alpha * p(i);
          r(i) -= alpha * q(i);
        });
    const double before = rr;
    rr = dot(method, block, partition, r, r);
    const double beta = rr / before;
    ulpzero::parallel_for(
        "turn", block.exec, block.cells, KOKKOS_LAMBDA(Index i) { p(i) = r(i) + beta * p(i); });
    if (prints) std::printf("%4d %.16e\n", done + 1, std::sqrt(rr));
  }
  block.exec.fence();
  if (prints) std::fprintf(stderr, "%.1f us an iteration\n", 1e6 * (MPI_Wtime() - began) / done);
  MPI_Comm_free(&block.comm);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::string_view method = argc > 1 ? argv[1] : "";
  const Index n = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 64;
  const auto iterations = static_cast<int>(argc > 3 ? std::strtol(argv[3], nullptr, 10) : 100);
  const bool valid =
      (method == "tree" || method == "exact" || method == "plain") && n >= ranks && iterations > 0;
  if (valid) {
    solve(method, n, iterations, rank == 0);
  } else if (rank == 0) {
    std::fprintf(stderr, "usage: %s tree|exact|plain [N [ITERATIONS]], with N >= ranks\n", argv[0]);
  }
  Kokkos::finalize();
  MPI_Finalize();
  return valid ? 0 : 2;
}
