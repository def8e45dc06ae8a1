# ulpzero::kernels: the library, and the flags that its inline code needs in a user's own kernels.

set(strict_flags -ffp-contract=off)
if(ULPZERO_BACKEND STREQUAL "cuda")
  list(APPEND strict_flags --fmad=false --expt-relaxed-constexpr --expt-extended-lambda)
elseif(ULPZERO_BACKEND STREQUAL "hip")
  list(APPEND strict_flags
    -fno-gpu-flush-denormals-to-zero -fhip-fp32-correctly-rounded-divide-sqrt)
endif()
list(JOIN strict_flags " " flags)

add_library(ulpzero_kernels INTERFACE)
add_library(ulpzero::kernels ALIAS ulpzero_kernels)
set_target_properties(ulpzero_kernels PROPERTIES EXPORT_NAME kernels)
target_link_libraries(ulpzero_kernels INTERFACE ulpzero)
target_compile_options(ulpzero_kernels INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${flags}>")
# No macro tells a source of nvcc's --use_fast_math, so this looks among the target's options.
set(fast_options "$<FILTER:$<TARGET_PROPERTY:COMPILE_OPTIONS>,INCLUDE,use_fast_math>")
target_compile_definitions(ulpzero_kernels INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:ULPZERO_KERNELS>" "$<$<BOOL:${fast_options}>:ULPZERO_NVCC_FAST_MATH>")
