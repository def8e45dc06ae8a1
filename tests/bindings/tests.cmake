# The tests and examples of the C API and the Fortran module.

enable_language(C)
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(written "${PROJECT_BINARY_DIR}/bindings/tests")

# A program of the sources in the remaining arguments, if this build binds their language.
function(ulpzero_add_program name language)
  if(NOT TARGET ulpzero_${language})
    return()
  endif()
  set(own ${ARGN})
  set(cpp ${ARGN})
  list(FILTER own EXCLUDE REGEX "\\.cpp$")
  list(FILTER cpp INCLUDE REGEX "\\.cpp$")
  add_executable(${name} ${own})
  target_link_libraries(${name} PRIVATE ulpzero::${language})
  target_include_directories(${name} PRIVATE "${here}")
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:-pedantic-errors;-Wall;-Wextra;-O0>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-O0>")
  set_target_properties(${name} PROPERTIES C_STANDARD 23 C_EXTENSIONS OFF
    Fortran_MODULE_DIRECTORY "${written}")
  ulpzero_target_sources(${name} SOURCES ${cpp})
endfunction()

function(ulpzero_add_tested_program name language)
  ulpzero_add_program(${ARGV})
  if(TARGET ${name})
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

ulpzero_add_tested_program(example_norm_c c examples/norm.c)
ulpzero_add_tested_program(example_norm_fortran fortran examples/norm.f90)
ulpzero_add_tested_program(bindings_guest c "${here}/guest.kokkos.cpp")
ulpzero_add_program(bindings_overhead fortran "${here}/overhead.cpp" "${here}/overhead.f90")
if(NOT ULPZERO_TYPE_MASK STREQUAL "0xff")
  return()
endif()

ulpzero_add_tested_program(bindings_c c "${here}/c_api.c")
ulpzero_add_tested_program(bindings_fortran fortran "${here}/fortran_meanings.f90")
ulpzero_add_tested_program(bindings_fortran_errors fortran "${here}/fortran_errors.f90")

add_custom_command(OUTPUT "${written}/digests.cpp" "${written}/digests.c" "${written}/digests.f90"
  COMMAND "${CMAKE_COMMAND}" -E env PYTHONPATH=bindings/generator
    "${ULPZERO_PYTHON}" -B "${here}/write_programs.py" . "${written}"
  DEPENDS "${here}/write_programs.py" "${here}/samples.py" ${generator_sources} ${described}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
# Or each of the three programs would run that command for itself, at the same time.
add_custom_target(digests_sources DEPENDS "${written}/digests.c")
ulpzero_add_program(digests_cpp c "${written}/digests.cpp")
target_include_directories(digests_cpp.host PRIVATE "${here}")
target_compile_options(digests_cpp.host PRIVATE -O0)
ulpzero_add_program(digests_c c "${written}/digests.c")
ulpzero_add_program(digests_fortran fortran "${written}/digests.f90" "${here}/digest.f90")
foreach(target IN ITEMS digests_cpp.host digests_c digests_fortran)
  if(TARGET ${target})
    add_dependencies(${target} digests_sources)
  endif()
endforeach()

add_test(NAME bindings COMMAND pytest tests/bindings WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(bindings PROPERTIES ENVIRONMENT "ULPZERO_BUILD=${PROJECT_BINARY_DIR}")
