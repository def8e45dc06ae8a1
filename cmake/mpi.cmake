# ulpzero::mpi and, if this build binds those languages, ulpzero::mpi_c and ulpzero::mpi_fortran.
# Their numerics are ops/distributed/, in the library itself.

if(NOT TARGET MPI::MPI_CXX)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
if(NOT TARGET MPI::MPI_CXX)
  message(FATAL_ERROR "ULPZERO_MPI is ON, but no MPI was found (in Debian: libopenmpi-dev or "
    "libmpich-dev). Name one with -DMPI_CXX_COMPILER.")
endif()
ulpzero_expose_rooms("${PROJECT_BINARY_DIR}/private" bindings)

file(GLOB mpi_sources CONFIGURE_DEPENDS bindings/mpi/*.cpp)
if(TARGET ulpzero_c)
  list(APPEND mpi_sources bindings/mpi/c/partition.cpp "${generated}/c_mpi.cpp")
endif()
add_library(ulpzero_mpi)
add_library(ulpzero::mpi ALIAS ulpzero_mpi)
set_target_properties(ulpzero_mpi PROPERTIES EXPORT_NAME mpi)
target_link_libraries(ulpzero_mpi PUBLIC ulpzero MPI::MPI_CXX)
ulpzero_target_sources(ulpzero_mpi SOURCES ${mpi_sources}
  USES ulpzero_library_settings MPI::MPI_CXX)

if(TARGET ulpzero_c)
  add_library(ulpzero_mpi_c INTERFACE)
  add_library(ulpzero::mpi_c ALIAS ulpzero_mpi_c)
  set_target_properties(ulpzero_mpi_c PROPERTIES EXPORT_NAME mpi_c)
  target_link_libraries(ulpzero_mpi_c INTERFACE $<LINK_ONLY:ulpzero_mpi> ulpzero_c MPI::MPI_CXX)
endif()

if(TARGET ulpzero_fortran)
  add_library(ulpzero_mpi_fortran "${generated}/ulpzero_mpi.f90")
  add_library(ulpzero::mpi_fortran ALIAS ulpzero_mpi_fortran)
  target_link_libraries(ulpzero_mpi_fortran PUBLIC ulpzero_fortran PRIVATE ulpzero_mpi_c)
  set_target_properties(ulpzero_mpi_fortran PROPERTIES
    EXPORT_NAME mpi_fortran
    Fortran_MODULE_DIRECTORY "${generated}/modules"
    POSITION_INDEPENDENT_CODE ON)
  ulpzero_target_sources(ulpzero_mpi_fortran
    SOURCES bindings/mpi/fortran/partition.cpp "${generated}/fortran_mpi.cpp" USES MPI::MPI_CXX)
  target_include_directories(ulpzero_mpi_fortran.host SYSTEM PRIVATE "${generated}/system")
endif()
