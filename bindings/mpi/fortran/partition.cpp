#include <utility>

#include <ulpzero/bindings/mpi/checks.hpp>
#include <ulpzero/bindings/mpi/fortran/collective.hpp>

namespace ulpzero::fortran {

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_partition_create(const MPI_Fint* handle, Array count,
                                                       Handle* partition, std::int64_t* offset,
                                                       int* stat, Array errmsg) {
  Call call("ulpzero_partition_create", nullptr, stat, errmsg);
  try {
    // Without MPI no handle can be converted, and the C call says why.
    MPI_Comm comm = mpi::is_running() ? MPI_Comm_f2c(*handle) : MPI_COMM_NULL;
    std::int64_t own = 0;
    ulpzero_partition** made = nullptr;
    try {
      own = Call::integer("count", count);
      made = call.made<ulpzero_partition>("partition", partition);
    } catch (const Refusal&) {
      ulpzero_partition_create(comm, 0, nullptr);  // So that the other ranks fail too.
      throw;
    }
    call.finish(ulpzero_partition_create(comm, own, made));
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    if (offset != nullptr) *offset = ulpzero_partition_offsets(*made)[rank];
  } catch (...) {
    call.fail();
  }
}

ULPZERO_FORTRAN_ENTRY ulpzero_fortran_partition_destroy(Handle* partition) {
  void* const object = std::exchange(partition->object, nullptr);
  ulpzero_partition_destroy(static_cast<ulpzero_partition*>(object));
}

}  // namespace ulpzero::fortran
