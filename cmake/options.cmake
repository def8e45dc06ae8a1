# Every option of the build, with its default and its check.

# A string option that takes one of the remaining arguments, or its default.
function(ulpzero_choice name default help)
  set(${name} "${default}" CACHE STRING "${help}")
  set_property(CACHE ${name} PROPERTY STRINGS ${ARGN})
  if(NOT "${${name}}" IN_LIST ARGN AND NOT "${${name}}" STREQUAL default)
    list(JOIN ARGN ", " choices)
    message(FATAL_ERROR "${name} is '${${name}}'; choose from ${choices}.")
  endif()
endfunction()

ulpzero_choice(ULPZERO_BACKEND "" "Where operators run; empty follows Kokkos" cpu cuda hip emulated)
ulpzero_choice(ULPZERO_EMULATED_LANES 64 "Lane width of the emulated GPU" 32 64)
ulpzero_choice(ULPZERO_KOKKOS any "Which Kokkos to use; any prefers an installed one"
  any installed fallback)

set(dtypes float16 bfloat16 float32 float64 int32 int64 uint8 bool)  # In the order of DType.
set(ULPZERO_TYPES "${dtypes}" CACHE STRING "Element types for which operators are built")
list(JOIN dtypes ", " choices)
if(ULPZERO_TYPES STREQUAL "")
  message(FATAL_ERROR "ULPZERO_TYPES is empty; choose from ${choices}.")
endif()
set(ULPZERO_TYPE_MASK 0)
foreach(type IN LISTS ULPZERO_TYPES)
  list(FIND dtypes "${type}" bit)
  if(bit EQUAL -1)
    message(FATAL_ERROR "ULPZERO_TYPES holds '${type}'; choose from ${choices}.")
  endif()
  math(EXPR ULPZERO_TYPE_MASK "${ULPZERO_TYPE_MASK} | (1 << ${bit})" OUTPUT_FORMAT HEXADECIMAL)
endforeach()

set(default_cpu_arch native)
if(CMAKE_CROSSCOMPILING)
  set(default_cpu_arch "")
endif()
set(ULPZERO_CPU_ARCH "${default_cpu_arch}" CACHE STRING
  "Host instruction set, such as native, x86-64-v3 or neoverse-v1; empty leaves the compiler's")
set(ULPZERO_GPU_ARCH "" CACHE STRING
  "GPU for the fallback Kokkos, such as sm_90 or gfx908; empty asks the card in this machine")

if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(default_cache_dir "$ENV{XDG_CACHE_HOME}/ulpzero")
elseif(NOT "$ENV{HOME}" STREQUAL "")
  set(default_cache_dir "$ENV{HOME}/.cache/ulpzero")
else()
  set(default_cache_dir "${PROJECT_BINARY_DIR}/cache")
endif()
set(ULPZERO_CACHE_DIR "${default_cache_dir}" CACHE PATH "Where the fallback Kokkos is kept")

option(ULPZERO_BUILD_COMMAND "Build the ulpzero command" ${PROJECT_IS_TOP_LEVEL})
option(ULPZERO_BUILD_TESTS "Build the tests, the examples and the command" ${PROJECT_IS_TOP_LEVEL})
option(ULPZERO_INSTALL "Let `cmake --install` install ulpzero" ${PROJECT_IS_TOP_LEVEL})
option(ULPZERO_MPI "Build ulpzero::mpi, on the MPI that CMake finds" OFF)
option(ULPZERO_PYTHON_MODULE "Build the Python package, for the Python that CMake finds" OFF)
option(ULPZERO_NEVER_RUN "Compile quickly, and only the unit tests that include Kokkos" OFF)
# Not the default, as a program would then link the kernels of operators that it never calls.
option(ULPZERO_BY_FOLDER "Compile the library in one unit for each folder" OFF)
mark_as_advanced(ULPZERO_NEVER_RUN ULPZERO_BY_FOLDER)
option(ULPZERO_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_program(ULPZERO_CCACHE ccache DOC "ccache, or OFF to build without it")
  if(ULPZERO_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Depend mode hashes the sources themselves. The default hashes one preprocessor pass, and a
    # GPU compiler makes two, so it could miss an edit.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 "${ULPZERO_CCACHE}")
  endif()
endif()
