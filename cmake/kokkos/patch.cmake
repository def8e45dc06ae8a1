# The edits that let Kokkos 3.4.01 build with newer compilers and toolkits, and for newer GPUs.

function(ulpzero_replace_in_file file old new)
  file(READ "${file}" text)
  string(FIND "${text}" "${old}" position)
  if(position EQUAL -1)
    ulpzero_fail_without_kokkos("The fallback cannot be patched: ${file} lacks '${old}'.")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

function(ulpzero_patch_kokkos_includes source)
  ulpzero_replace_in_file("${source}/core/src/impl/Kokkos_MemoryPool.cpp"
    "#include <ostream>" "#include <cstdint>\n#include <ostream>")
endfunction()

# Sets `result` to Kokkos's name for the GPU `arch`. One that is too new to have a name takes over
# that of `heir`, with its own compiler flag.
function(ulpzero_patch_kokkos_arch result source arch heir heir_arch)
  set(file "${source}/cmake/kokkos_arch.cmake")
  file(READ "${file}" text)
  if(text MATCHES "\nCHECK_[A-Z]+_ARCH\\(([A-Z0-9]+) +${arch}\\)")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  else()
    ulpzero_replace_in_file("${file}" " ${heir_arch})" " ${arch})")
    set(${result} ${heir} PARENT_SCOPE)
  endif()
endfunction()

function(ulpzero_patch_kokkos_for_cuda source arch nvcc cuda_version)
  # Without this the wrapper would run whichever nvcc is first on each later build's PATH.
  ulpzero_replace_in_file("${source}/bin/nvcc_wrapper"
    "\nnvcc_compiler=nvcc\n" "\nnvcc_compiler=${nvcc}\n")
  ulpzero_replace_in_file("${source}/bin/nvcc_wrapper"
    "\ndefault_arch=\"sm_35\"" "\ndefault_arch=\"${arch}\"")
  ulpzero_replace_in_file("${source}/bin/nvcc_wrapper"
    "--std=c++17|-std=c++17)" "--std=c++17|-std=c++17|--std=c++20|-std=c++20)")
  ulpzero_replace_in_file("${source}/cmake/kokkos_test_cxx_std.cmake"
    "-std=c++17\")" "-std=c++17;-std=c++20\")")
  # Its half_t is ambiguous with the operators of newer cuda_fp16.h. We have our own 16-bit types.
  ulpzero_replace_in_file("${source}/core/src/Cuda/Kokkos_Cuda_Half.hpp"
    "#ifdef KOKKOS_ENABLE_CUDA\n" "#if 0\n")
  if(cuda_version VERSION_GREATER_EQUAL 13)
    ulpzero_replace_in_file("${source}/core/src/Cuda/Kokkos_CudaSpace.cpp"
      "(ptr, bytes, space.cuda_device(),"
      "(ptr, bytes, (cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}), 0,")
  endif()
endfunction()
