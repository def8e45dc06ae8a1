# A user's project, with its own Kokkos and its own taste in flags.
cmake_minimum_required(VERSION 4.4)
project(parent LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(${PARENT_OPTIONS})
add_subdirectory(../mock_kokkos kokkos)
add_subdirectory("${ULPZERO_SOURCE}" ulpzero)

add_executable(parent main.cpp)
target_link_libraries(parent PRIVATE ulpzero::ulpzero)

# The same probes under the parent's flags, to show that they can tell.
add_executable(control main.cpp "${ULPZERO_SOURCE}/core/probes.cpp")
target_link_libraries(control PRIVATE ulpzero_headers)
