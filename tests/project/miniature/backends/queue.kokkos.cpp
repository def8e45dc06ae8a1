// Only its compile command matters: it is the one source that gets Kokkos.
