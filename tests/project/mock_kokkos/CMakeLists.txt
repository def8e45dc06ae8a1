# As much of Kokkos as our build logic looks at: a target, a package and KokkosCore_config.h.
cmake_minimum_required(VERSION 4.4)
project(Kokkos LANGUAGES NONE)

set(MOCK_VERSION 40601 CACHE STRING "KOKKOS_VERSION")
set(MOCK_DEVICE OPENMP CACHE STRING "The name after KOKKOS_ENABLE_")
file(CONFIGURE OUTPUT include/KokkosCore_config.h
  CONTENT "#define KOKKOS_VERSION ${MOCK_VERSION}\n#define KOKKOS_ENABLE_${MOCK_DEVICE}\n")

add_library(kokkos INTERFACE)
add_library(Kokkos::kokkos ALIAS kokkos)
target_compile_definitions(kokkos INTERFACE KOKKOS_DEPENDENCE)
target_include_directories(kokkos INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" $<INSTALL_INTERFACE:include>)

set(MOCK_LIBRARY "" CACHE STRING "STATIC or SHARED, for a Kokkos::kokkoscore of that kind")
if(MOCK_LIBRARY)
  enable_language(CXX)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(kokkoscore ${MOCK_LIBRARY} "${PROJECT_BINARY_DIR}/empty.cpp")
  add_library(Kokkos::kokkoscore ALIAS kokkoscore)
  target_link_libraries(kokkos INTERFACE kokkoscore)
  install(TARGETS kokkoscore EXPORT Kokkos)
endif()

install(DIRECTORY "${PROJECT_BINARY_DIR}/include" DESTINATION .)
install(TARGETS kokkos EXPORT Kokkos)
install(EXPORT Kokkos FILE KokkosConfig.cmake NAMESPACE Kokkos:: DESTINATION lib/cmake/Kokkos)

# Lets a test count installations, and stall or break one that is almost complete.
install(CODE [[
  if(DEFINED ENV{MOCK_AFTER_INSTALL})
    execute_process(COMMAND sh -c "$ENV{MOCK_AFTER_INSTALL}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
]])
