# The tests and examples of ulpzero::mpi. pytest starts them through mpiexec.

set(here "${CMAKE_CURRENT_LIST_DIR}")

file(GLOB mpi_test_sources CONFIGURE_DEPENDS "${here}/*.cpp")
add_executable(mpi_tests)
target_link_libraries(mpi_tests PRIVATE ulpzero::mpi ulpzero_tools doctest::doctest)
ulpzero_target_sources(mpi_tests SOURCES ${mpi_test_sources}
  USES ulpzero_tool_settings doctest::doctest MPI::MPI_CXX)
target_compile_options(mpi_tests.host PRIVATE -O0)

foreach(name poisson porting)
  add_executable(example_${name})
  target_link_libraries(example_${name} PRIVATE ulpzero::mpi ulpzero::kernels)
  ulpzero_target_sources(example_${name} KOKKOS_SOURCES examples/mpi/${name}.cpp
    USES ulpzero::kernels MPI::MPI_CXX)
endforeach()
set_target_properties(example_porting example_porting.kokkos PROPERTIES EXCLUDE_FROM_ALL ON)

if(COMMAND ulpzero_add_program AND ULPZERO_TYPE_MASK STREQUAL "0xff")
  ulpzero_add_program(mpi_from_c mpi_c "${here}/from_c.c")
  if(TARGET ulpzero_mpi_fortran)
    find_package(MPI REQUIRED COMPONENTS Fortran)
    ulpzero_add_program(mpi_from_fortran mpi_fortran "${here}/from_fortran.f90")
    target_link_libraries(mpi_from_fortran PRIVATE MPI::MPI_Fortran)
  endif()
endif()

add_custom_target(mpi_programs)
foreach(program mpi_tests example_poisson example_porting mpi_from_c mpi_from_fortran)
  if(TARGET ${program})
    add_dependencies(mpi_programs ${program})
  endif()
endforeach()

add_test(NAME mpi COMMAND pytest tests/mpi WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(mpi PROPERTIES ENVIRONMENT "ULPZERO_BUILD=${PROJECT_BINARY_DIR}")
