#include <ulpzero/bindings/mpi/c/partition.hpp>

using namespace ulpzero;     // NOLINT(google-build-using-namespace)
using namespace ulpzero::c;  // NOLINT(google-build-using-namespace)

ulpzero_status ulpzero_partition_create(MPI_Comm comm, int64_t count,
                                        ulpzero_partition** made) try {
  if (made == nullptr) {
    try {
      const mpi::Partition refused(comm, -1);  // So that the other ranks fail too.
    } catch (const Error&) {
      refuse_null("made");
    }
  }
  *made = new ulpzero_partition{mpi::Partition(comm, count)};
  return ULPZERO_OK;
} catch (...) {
  return report(__func__);
}

void ulpzero_partition_destroy(ulpzero_partition* partition) { delete partition; }

const int64_t* ulpzero_partition_offsets(const ulpzero_partition* partition) {
  return partition != nullptr ? partition->object.offsets().data() : nullptr;
}

ulpzero_status ulpzero_mpi_refuse(const ulpzero_partition* partition, ulpzero_status status,
                                  const char* why) try {
  static_assert(ULPZERO_DEVICE_ERROR - ULPZERO_VALUE_ERROR == static_cast<int>(ErrorKind::device));
  collectively(partition, "mpi::refuse", [&] {
    if (status < ULPZERO_VALUE_ERROR || status > ULPZERO_DEVICE_ERROR) {
      refuse(ErrorKind::value, "status is ", status, ", which is no failure");
    }
    refuse(static_cast<ErrorKind>(status - ULPZERO_VALUE_ERROR), &required("why", why));
  });
  return status;
} catch (...) {
  return report(__func__);
}
