# The compiled peers of perf/compare.py. They are built only on request.

set(peers_dir "${PROJECT_BINARY_DIR}/peers")

if(ULPZERO_BACKEND STREQUAL "cuda")
  find_program(ULPZERO_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
    PATHS /usr/local/cuda PATH_SUFFIXES bin)
  mark_as_advanced(ULPZERO_NVCC)
  # With none of the library's flags, and none of Kokkos's.
  add_custom_command(OUTPUT "${peers_dir}/peer_cub.so"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${peers_dir}"
    COMMAND "${ULPZERO_NVCC}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 -O3 -DNDEBUG
      "-arch=$<IF:$<BOOL:${ULPZERO_GPU_ARCH}>,${ULPZERO_GPU_ARCH},native>"
      -shared -Xcompiler=-fPIC,-fvisibility=hidden,-static-libstdc++ -Xlinker=--exclude-libs=ALL
      perf/peers/cub.cu -o "${peers_dir}/peer_cub.so"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS perf/peers/cub.cu perf/peers/problem.hpp
    VERBATIM)
  add_custom_target(peer_cub DEPENDS "${peers_dir}/peer_cub.so")
elseif(NOT ULPZERO_BACKEND STREQUAL "hip")
  add_library(peer_kokkos MODULE EXCLUDE_FROM_ALL)
  ulpzero_target_sources(peer_kokkos SOURCES perf/peers/plain.kokkos.cpp)
  target_link_libraries(peer_kokkos PRIVATE Kokkos::kokkos)
  # The process holds another Kokkos, in ulpzero's package, and perhaps an older libstdc++.
  target_link_options(peer_kokkos PRIVATE -static-libstdc++ "LINKER:--exclude-libs,ALL")
  set_target_properties(peer_kokkos PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${peers_dir}")
  set_target_properties(peer_kokkos.kokkos PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
