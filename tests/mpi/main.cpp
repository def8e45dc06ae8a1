#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <ulpzero/mpi.hpp>
#include <ulpzero/tests/conformance/session.hpp>

int main(int argc, char** argv) {
  doctest::Context tests(argc, argv);
  tests.setOption("no-colors", true);  // mpiexec passes for a terminal.
  const auto refused = [] {
    try {
      const ulpzero::mpi::Partition early(MPI_COMM_WORLD);
    } catch (const ulpzero::Error& error) {
      return doctest::Contains("MPI is not running").checkWith(error.what());
    }
    return false;
  };
  if (!refused()) return 1;

  MPI_Init(&argc, &argv);
  const ulpzero::mpi::Partition outlives_mpi(MPI_COMM_WORLD);
  int status = 0;
  {
    const ulpzero::conformance::Session session;
    status = tests.run();
  }
  MPI_Finalize();
  return status;
}
