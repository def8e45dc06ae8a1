// Kokkos's start and end, for callers in languages that cannot reach Kokkos themselves.
#pragma once

namespace ulpzero::detail {

/// Returns false if Kokkos was running already. Throws where Kokkos would abort: if it has ended,
/// or would find no GPU. `argc` and `argv` may be null.
bool start_kokkos(const char* op, int* argc, char** argv);

/// Does nothing unless Kokkos is running.
void end_kokkos();

}  // namespace ulpzero::detail
