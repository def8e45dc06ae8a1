# A user's project. The test gives it the programs in C and Fortran.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C Fortran)

find_package(ulpzero REQUIRED COMPONENTS mpi mpi_c mpi_fortran)
find_package(MPI REQUIRED COMPONENTS Fortran)

file(WRITE "${PROJECT_BINARY_DIR}/from_cpp.cpp" [[
#include <ulpzero/mpi.hpp>
int main() {
  MPI_Init(nullptr, nullptr);
  const bool two = ulpzero::mpi::Partition(MPI_COMM_WORLD, 1).offsets().back() == 2;
  MPI_Finalize();
  return two ? 0 : 1;
}
]])
add_executable(from_cpp "${PROJECT_BINARY_DIR}/from_cpp.cpp")
target_link_libraries(from_cpp PRIVATE ulpzero::mpi)

add_executable(from_c from_c.c)
target_compile_features(from_c PRIVATE c_std_23)
target_link_libraries(from_c PRIVATE ulpzero::mpi_c)

add_executable(from_fortran from_fortran.f90)
target_link_libraries(from_fortran PRIVATE ulpzero::mpi_fortran MPI::MPI_Fortran)
