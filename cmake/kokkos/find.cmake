# Provides Kokkos::kokkos: the parent's, else an installed one, else the distribution's. Settles
# ULPZERO_BACKEND to match. Sets kokkos_linkage to the type of its library, and kokkos_fallback to
# the prefix of the distribution's if that is the one.

include(${CMAKE_CURRENT_LIST_DIR}/fallback.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/inspect.cmake)

set(kokkos_fallback "")
set(kokkos_origin "the parent project")
if(NOT TARGET Kokkos::kokkos AND NOT ULPZERO_KOKKOS STREQUAL "fallback")
  find_package(Kokkos CONFIG QUIET)
  set(kokkos_origin "${Kokkos_DIR}")
endif()
if(NOT TARGET Kokkos::kokkos)
  if(ULPZERO_KOKKOS STREQUAL "installed")
    ulpzero_fail_without_kokkos("ULPZERO_KOKKOS=installed rules out the fallback.")
  endif()
  ulpzero_build_fallback_kokkos(kokkos_fallback)
  set(kokkos_origin "${kokkos_fallback}")
  # None of this may stay in CMake's cache: another backend or GPU needs another Kokkos.
  unset(Kokkos_DIR CACHE)
  set(Kokkos_COMPILE_LAUNCHER "${kokkos_origin}/bin/kokkos_launch_compiler")
  set(Kokkos_NVCC_WRAPPER "${kokkos_origin}/bin/nvcc_wrapper")
  find_package(Kokkos CONFIG QUIET REQUIRED PATHS "${kokkos_origin}"
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  unset(Kokkos_DIR CACHE)
endif()

ulpzero_inspect_kokkos()
set(kokkos_name "Kokkos ${kokkos_version} from ${kokkos_origin}")
if(kokkos_version VERSION_LESS 3.4 OR kokkos_version VERSION_GREATER_EQUAL 6)
  message(FATAL_ERROR "ulpzero needs Kokkos 3.4 to 5.x, and found ${kokkos_name}.")
endif()
foreach(device SYCL OPENMPTARGET OPENACC NEXTSILICON)
  if(device IN_LIST kokkos_features)
    message(FATAL_ERROR "${kokkos_name} enables ${device}. ulpzero does not know that backend's "
      "strict floating-point flags, so it could not promise the same bits.")
  endif()
endforeach()

set(kokkos_linkage "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_linkage Kokkos::kokkoscore TYPE)
endif()
if(BUILD_SHARED_LIBS AND kokkos_linkage STREQUAL "STATIC_LIBRARY")
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "${kokkos_name} is static, so a shared ulpzero and its caller would each "
      "hold a Kokkos runtime. Use a shared Kokkos, or configure with -DBUILD_SHARED_LIBS=OFF.")
  endif()
  message(STATUS "ulpzero: a static library, as Kokkos is one")
  set(BUILD_SHARED_LIBS OFF)
endif()

if("CUDA" IN_LIST kokkos_features)
  set(kokkos_backends cuda)
elseif("HIP" IN_LIST kokkos_features)
  set(kokkos_backends hip)
else()
  set(kokkos_backends cpu emulated)
endif()
if(ULPZERO_BACKEND STREQUAL "")
  list(GET kokkos_backends 0 ULPZERO_BACKEND)
elseif(NOT ULPZERO_BACKEND IN_LIST kokkos_backends)
  list(JOIN kokkos_backends " or " served)
  message(FATAL_ERROR "ULPZERO_BACKEND is ${ULPZERO_BACKEND}, but ${kokkos_name} serves ${served}. "
    "Name another with -DKokkos_DIR, or build the distribution's with -DULPZERO_KOKKOS=fallback.")
endif()
message(STATUS "ulpzero: ${ULPZERO_BACKEND} backend on ${kokkos_name}")
