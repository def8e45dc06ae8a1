#pragma once

#include <string_view>

#include <mpi.h>

#include <ulpzero/core/fail.hpp>

namespace ulpzero::mpi {

inline bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

inline void check_running(const char* op) {
  if (is_running()) return;
  detail::fail(ErrorKind::device, op, "MPI is not running; call between MPI_Init and MPI_Finalize");
}

/// For what an MPI function returns.
inline void check(const char* op, int code) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  detail::fail(ErrorKind::device, op, "MPI failed: ", std::string_view(text, length));
}

}  // namespace ulpzero::mpi
