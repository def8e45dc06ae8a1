# Chooses the C++ compiler of a GPU build, which the GPU's toolkit dictates. It comes before
# project(), which fixes the compiler.

# Sets `result` to false unless nvcc takes `compiler` as its host compiler, or there is no nvcc.
function(ulpzero_nvcc_accepts result compiler)
  find_program(nvcc nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT PATHS /usr/local/cuda
    PATH_SUFFIXES bin NO_CACHE)
  if(nvcc)
    execute_process(COMMAND "${nvcc}" -ccbin "${compiler}" -E -x cu /dev/null
      OUTPUT_QUIET ERROR_VARIABLE errors)
    if(errors MATCHES "unsupported GNU version")
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endif()
endfunction()

if(CMAKE_CXX_COMPILER OR DEFINED ENV{CXX})
  return()
endif()
if(ULPZERO_BACKEND STREQUAL "hip")
  find_program(CMAKE_CXX_COMPILER hipcc HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES bin REQUIRED)
elseif(ULPZERO_BACKEND STREQUAL "cuda")
  find_program(CMAKE_CXX_COMPILER NAMES c++ g++-15 g++-14 g++-13 g++-12
    VALIDATOR ulpzero_nvcc_accepts)
  if(NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR "This nvcc accepts none of the GCCs on PATH. Install a newer CUDA toolkit, "
      "or name an older GCC with -DCMAKE_CXX_COMPILER.")
  endif()
endif()
