# Builds the distribution's Kokkos once for each backend, GPU, compiler and linkage, into a cache.
#
# An entry of the cache is made under a lock, in a folder of its own, and renamed into place when
# it is whole. So concurrent configures share one build, and an interrupted one leaves no entry.

include(${CMAKE_CURRENT_LIST_DIR}/patch.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/source.cmake)

function(ulpzero_fail_without_kokkos reason)
  message(FATAL_ERROR "No installed Kokkos was found. ${reason}\n"
    "Install Kokkos 3.4 to 5.x with your site's module, with `spack install kokkos +openmp`, or "
    "from its source:\n"
    "  cmake -S kokkos -B kokkos/build -DKokkos_ENABLE_OPENMP=ON -DCMAKE_INSTALL_PREFIX=PREFIX\n"
    "  cmake --build kokkos/build --target install\n"
    "For a GPU add -DKokkos_ENABLE_CUDA=ON or -DKokkos_ENABLE_HIP=ON. Then configure ulpzero "
    "with -DKokkos_ROOT=PREFIX.")
endfunction()

# Runs the remaining arguments as a command in `work`, in silence unless it fails.
function(ulpzero_fallback_step work)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}"
    OUTPUT_FILE "${work}/log" ERROR_FILE "${work}/log" RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    ulpzero_fail_without_kokkos("Building the fallback failed; see ${work}/log.")
  endif()
endfunction()

# Makes a folder in which to prepare `entry`, and clears those of failed tries. Its name is new
# because the children of an interrupted configure may still be writing to theirs.
function(ulpzero_fresh_work_dir result entry)
  file(GLOB abandoned "${entry}.work-*")
  string(RANDOM LENGTH 8 suffix)
  set(work "${entry}.work-${suffix}")
  file(REMOVE_RECURSE "${work}" ${abandoned})
  file(MAKE_DIRECTORY "${work}")
  set(${result} "${work}" PARENT_SCOPE)
endfunction()

# Sets `result` to ULPZERO_GPU_ARCH or else to the architecture of this machine's first GPU.
function(ulpzero_gpu_arch result)
  set(arch "${ULPZERO_GPU_ARCH}")
  if(ULPZERO_BACKEND STREQUAL "cuda")
    set(pattern "sm_[0-9]+")
    set(example sm_90)
    set(query nvidia-smi --query-gpu=compute_cap --format=csv,noheader)
  else()
    set(pattern "gfx9[0-9a-f]+")  # Kokkos 3.4 assumes wavefronts of 64.
    set(example gfx908)
    set(query rocm_agent_enumerator)
  endif()

  if(arch STREQUAL "")
    execute_process(COMMAND ${query} OUTPUT_VARIABLE cards ERROR_QUIET)
    string(REGEX REPLACE "^([0-9]+)\\.([0-9])" "sm_\\1\\2" cards "${cards}")
    string(REGEX MATCH "sm_[0-9]+|gfx[1-9][0-9a-f]+" arch "${cards}")
  endif()
  if(arch STREQUAL "")
    message(FATAL_ERROR "No GPU for the ${ULPZERO_BACKEND} backend was found on this machine. "
      "Name the one to build for, as in -DULPZERO_GPU_ARCH=${example}.")
  elseif(NOT arch MATCHES "^${pattern}$")
    ulpzero_fail_without_kokkos(
      "The fallback builds ${ULPZERO_BACKEND} for GPUs like ${example}, and not for '${arch}'.")
  endif()
  set(${result} ${arch} PARENT_SCOPE)
endfunction()

# Builds Kokkos for `arch` with the remaining arguments as CMake options, and moves it to `prefix`.
function(ulpzero_install_kokkos prefix arch)
  set(options ${ARGN})
  ulpzero_kokkos_source(pristine)
  message(STATUS "ulpzero: building Kokkos into ${prefix} (a minute or two, once)")
  ulpzero_fresh_work_dir(work "${prefix}")
  set(source "${work}/source")
  file(COPY "${pristine}/" DESTINATION "${source}")

  ulpzero_patch_kokkos_includes("${source}")
  if(ULPZERO_BACKEND STREQUAL "cuda")
    ulpzero_patch_kokkos_for_cuda("${source}" ${arch}
      "${CUDAToolkit_NVCC_EXECUTABLE}" ${CUDAToolkit_VERSION})
    ulpzero_patch_kokkos_arch(arch_name "${source}" ${arch} AMPERE80 sm_80)
    list(APPEND options -DKokkos_ARCH_${arch_name}=ON)
  elseif(ULPZERO_BACKEND STREQUAL "hip")
    ulpzero_patch_kokkos_arch(arch_name "${source}" ${arch} VEGA908 gfx908)
    list(APPEND options -DKokkos_ARCH_${arch_name}=ON)
  endif()

  set(jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  if(NOT jobs)
    cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  endif()
  # The entry serves other builds too, so it takes none of this one's flags.
  set(cmake env -u CXXFLAGS -u LDFLAGS -u DESTDIR -u CMAKE_CXX_COMPILER_LAUNCHER
    "HCC_AMDGPU_TARGET=${arch}" "${CMAKE_COMMAND}")
  ulpzero_fallback_step("${work}" ${cmake} -S source -B build ${options}
    -G "${CMAKE_GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
    "-DCMAKE_INSTALL_PREFIX=${prefix}")
  ulpzero_fallback_step("${work}" ${cmake} --build build --config Release --parallel ${jobs})
  ulpzero_fallback_step("${work}" ${cmake} --install build --config Release
    --prefix "${work}/install")
  file(RENAME "${work}/install" "${prefix}")
  file(REMOVE_RECURSE "${work}")
endfunction()

# Sets `result` to the prefix of a Kokkos for this build.
function(ulpzero_build_fallback_kokkos result)
  set(options -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_CXX_EXTENSIONS=OFF
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON)
  if(BUILD_SHARED_LIBS)
    list(APPEND options -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_RPATH=$ORIGIN)
  endif()
  set(inherited CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_TARGET CMAKE_SYSROOT CMAKE_TOOLCHAIN_FILE)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND inherited CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR)
    list(APPEND options -DKokkos_ENABLE_LIBDL=OFF)  # It would find the build machine's.
  endif()
  foreach(variable IN LISTS inherited)
    if(${variable})
      list(APPEND options "-D${variable}=${${variable}}")
    endif()
  endforeach()

  set(arch openmp)
  set(versions ${CMAKE_CXX_COMPILER_VERSION})
  if(ULPZERO_BACKEND STREQUAL "cuda")
    find_package(CUDAToolkit 12 QUIET)
    if(NOT CUDAToolkit_FOUND)
      message(FATAL_ERROR "The cuda backend needs nvcc 12 or later on PATH or in CUDAToolkit_ROOT.")
    endif()
    set(accepted TRUE)
    ulpzero_nvcc_accepts(accepted "${CMAKE_CXX_COMPILER}")
    if(NOT accepted)
      message(FATAL_ERROR "nvcc ${CUDAToolkit_VERSION} does not accept GCC "
        "${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER}). Install a newer CUDA toolkit, or "
        "name an older GCC, as in -DCMAKE_CXX_COMPILER=g++-12.")
    endif()
    ulpzero_gpu_arch(arch)
    list(APPEND versions ${CUDAToolkit_VERSION})
    list(APPEND options -DCMAKE_CXX_STANDARD=20 "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
      -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ENABLE_CUDA_CONSTEXPR=ON)
  elseif(ULPZERO_BACKEND STREQUAL "hip")
    ulpzero_gpu_arch(arch)
    # As C++20, Kokkos's use of <regex> crashes hipcc 5.2.
    list(APPEND options -DCMAKE_CXX_STANDARD=17 -DKokkos_ENABLE_HIP=ON)
  else()
    list(APPEND options -DCMAKE_CXX_STANDARD=20)
  endif()

  file(SHA256 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/patch.cmake" patches)
  string(SHA256 key "${options};${versions};${patches}")
  string(SUBSTRING ${key} 0 12 key)
  set(prefix "${ULPZERO_CACHE_DIR}/kokkos-${arch}-${key}")
  if(NOT EXISTS "${prefix}")
    file(LOCK "${prefix}.lock" GUARD FUNCTION)
  endif()
  if(NOT EXISTS "${prefix}")
    ulpzero_install_kokkos("${prefix}" ${arch} ${options})
  endif()
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()
