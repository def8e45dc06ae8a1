# How our sources are compiled. All of it is private: linking ulpzero changes no flag of a user's.
#
#   host_flags       for a source that includes no Kokkos
#   kokkos_flags     for one that does
#   *_standard       the C++ standard of each
#   kokkos_launcher  what stands before the C++ compiler for such a source
#   link_flags       for our programs and a shared library

function(ulpzero_refuse_compiler name)
  message(FATAL_ERROR "ulpzero does not know the strict floating-point flags of ${name}, so it "
    "could not promise the same bits. Use GCC or Clang, with nvcc for CUDA and hipcc for HIP.")
endfunction()

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang|AppleClang)$"
   OR CMAKE_CXX_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
  ulpzero_refuse_compiler("${CMAKE_CXX_COMPILER_ID} (${CMAKE_CXX_COMPILER})")
endif()

# A GPU toolkit may accept no GCC so new, and distributions' cross compilers lag too.
set(oldest_gcc 16)
if(ULPZERO_BACKEND STREQUAL "cuda" OR CMAKE_CROSSCOMPILING)
  set(oldest_gcc 12)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
  message(FATAL_ERROR "The ${ULPZERO_BACKEND} backend needs GCC ${oldest_gcc} or later, but "
    "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# nvcc 13.0 stops at C++20, and Kokkos 4.6's headers break in a later standard than it was built in.
set(host_standard 23)
set(kokkos_standard 20)

string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
get_directory_property(parent_options COMPILE_OPTIONS)
string(JOIN " " user_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}} ${parent_options})
set(ULPZERO_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# These come after the user's flags, and so win. Under LTO our code could be inlined into a
# function with other rules. Without errno and traps, square roots and clamps vectorize.
set(flags -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-lto)

# Linking with fast math would add start-up code that flushes denormals in the whole process.
set(link_flags -fno-fast-math -fno-unsafe-math-optimizations)
if(user_flags MATCHES "-Ofast")
  list(APPEND flags -O3)
  list(APPEND link_flags -O3)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT user_flags MATCHES "(^| )-O")
  list(APPEND flags -O3 -DNDEBUG)
endif()

if(ULPZERO_CPU_ARCH)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" OR ULPZERO_CPU_ARCH MATCHES "^armv")
    list(APPEND flags -march=${ULPZERO_CPU_ARCH})
  else()
    list(APPEND flags -mcpu=${ULPZERO_CPU_ARCH})
  endif()
endif()

if(ULPZERO_SANITIZE)
  if(ULPZERO_BACKEND MATCHES "cuda|hip")
    message(FATAL_ERROR "ULPZERO_SANITIZE needs the cpu or the emulated backend.")
  endif()
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  # Higher levels take several times as long to compile and find no more.
  list(APPEND flags ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  list(APPEND link_flags ${sanitizers})
endif()

set(host_flags ${flags})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC cannot flatten a kernel through the clones that these make, and leaves calls in its loops.
  list(APPEND host_flags -fno-ipa-sra -fno-ipa-cp)
  if(ULPZERO_SANITIZE)
    # The same checks in small functions, which compile three times as fast.
    list(APPEND host_flags --param=asan-instrumentation-with-call-threshold=0
      -fno-inline-functions-called-once)
  endif()
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Otherwise GCC copies a register in halves, and the next load of the whole waits for them.
  list(APPEND host_flags -mprefer-vector-width=512)
endif()
set(kokkos_flags ${flags})
set(kokkos_launcher ${CMAKE_CXX_COMPILER_LAUNCHER})
set(ULPZERO_DEVICE_COMPILER "")

if(ULPZERO_BACKEND STREQUAL "cuda")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version OUTPUT_VARIABLE banner)
  if(banner MATCHES "nvcc")
    list(APPEND host_flags --host-only)
    set(host_standard 20)
  elseif(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA" OR KOKKOS_CXX_COMPILER_ID STREQUAL "NVIDIA")
    find_program(Kokkos_NVCC_WRAPPER nvcc_wrapper HINTS ${kokkos_include_dirs}
      PATH_SUFFIXES ../bin REQUIRED)
    # Kokkos's own launcher cannot be combined with ccache. The C++ compiler follows -ccbin.
    list(APPEND kokkos_launcher "${Kokkos_NVCC_WRAPPER}" -ccbin)
    execute_process(COMMAND "${Kokkos_NVCC_WRAPPER}" --version OUTPUT_VARIABLE banner)
  else()
    ulpzero_refuse_compiler("${ULPZERO_COMPILER} as a CUDA compiler")
  endif()
  if(user_flags MATCHES "use_fast_math")
    message(FATAL_ERROR "No later flag undoes nvcc's --use_fast_math. Set it on your own targets.")
  endif()
  string(REGEX MATCH "V([0-9.]+)" banner "${banner}")
  set(ULPZERO_DEVICE_COMPILER "nvcc ${CMAKE_MATCH_1}")
  list(APPEND kokkos_flags --fmad=false --expt-relaxed-constexpr --expt-extended-lambda)
  if(ULPZERO_NEVER_RUN)
    # Through the environment, as nvcc_wrapper would hand it to the host compiler.
    list(PREPEND kokkos_launcher env NVCC_APPEND_FLAGS=-Ofc=max)
    list(APPEND kokkos_flags -Xptxas=-O0)
  endif()
elseif(ULPZERO_BACKEND STREQUAL "hip")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    ulpzero_refuse_compiler("${ULPZERO_COMPILER} as a HIP compiler")
  endif()
  set(ULPZERO_DEVICE_COMPILER "HIP ${ULPZERO_COMPILER}")
  list(APPEND host_flags -x c++)
  list(APPEND kokkos_flags
    -fno-gpu-flush-denormals-to-zero -fhip-fp32-correctly-rounded-divide-sqrt)
  # Otherwise it moves a lane's arrays into the team's scratch, which the planner has given out.
  list(APPEND kokkos_flags -mllvm -disable-promote-alloca-to-lds)
  if(ULPZERO_GPU_ARCH)
    # Otherwise hipcc looks for a card even for host code, and prints a traceback if there is none.
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env HCC_AMDGPU_TARGET=${ULPZERO_GPU_ARCH})
    list(PREPEND CMAKE_CXX_LINKER_LAUNCHER env HCC_AMDGPU_TARGET=${ULPZERO_GPU_ARCH})
  endif()
endif()

string(JOIN " " ULPZERO_FLAGS ${user_flags} ${host_flags})
set(ULPZERO_DEVICE_FLAGS "")
if(ULPZERO_DEVICE_COMPILER)
  string(JOIN " " ULPZERO_DEVICE_FLAGS ${user_flags} ${kokkos_flags})
endif()

# Vector types cross only inline functions, so the ABI of passing them does not matter.
set(warning_flags -Wall -Wextra -Wpedantic -Wno-psabi -Wno-overlength-strings)
# GCC 12 sees overlapping copies in `"text" + std::string()`, and uninitialized values in its own
# AVX-512 header.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  list(APPEND warning_flags -Wno-restrict -Wno-maybe-uninitialized)
endif()
