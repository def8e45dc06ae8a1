// Reductions and scans over MPI ranks, for C. Calls read `ulpzero_mpi_op(exec, partition,
// inputs..., out, options)`, and are those of <ulpzero/mpi.hpp>: if one is wrong on any rank, all
// get the same status and reason. Only a null partition fails on its own rank alone. See
// docs/mpi.md.
#pragma once

#include <mpi.h>

#include <ulpzero/ulpzero.h>

// NOLINTBEGIN(modernize-*): this is C.
#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct ulpzero_partition ulpzero_partition;

/// Collective, and duplicates `comm`. This rank has `count` elements of each row.
ulpzero_status ulpzero_partition_create(MPI_Comm comm, int64_t count, ulpzero_partition** made);

/// Null is ignored.
void ulpzero_partition_destroy(ulpzero_partition* partition);

/// Where each rank's piece starts, and then the length of a row. They last as long as `partition`.
const int64_t* ulpzero_partition_offsets(const ulpzero_partition* partition);

/// In place of the operator that the other ranks call: makes that fail on all, with this status.
ulpzero_status ulpzero_mpi_refuse(const ulpzero_partition* partition, ulpzero_status status,
                                  const char* why);

#include <ulpzero/mpi_operators.h>

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
