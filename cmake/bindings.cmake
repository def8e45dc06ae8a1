# The C API, which is part of the library, and the Fortran module. Both are written from the public
# headers while configuring, so that linters find them too.

file(GLOB generator_sources CONFIGURE_DEPENDS bindings/generator/*.py)
if(NOT generator_sources)
  return()
endif()

ulpzero_choice(ULPZERO_C "" "Build the C API; empty does so if there is a Python" ON OFF)
ulpzero_choice(ULPZERO_FORTRAN "" "Build the Fortran module; empty does so if it can" ON OFF)

# Ends this file, with an error if one of the options in the remaining arguments is ON.
macro(ulpzero_go_without what why)
  foreach(option IN ITEMS ${ARGN})
    if(${option})
      message(FATAL_ERROR "${option} is ON, but ${why}.")
    endif()
  endforeach()
  message(STATUS "ulpzero: no ${what}, as ${why}")
  return()
endmacro()

if(ULPZERO_C STREQUAL "OFF")
  ulpzero_go_without("C API" "ULPZERO_C is OFF" ULPZERO_FORTRAN)
endif()
# Not FindPython3, whose results would reach a parent project.
find_program(ULPZERO_PYTHON python3 NO_CMAKE_FIND_ROOT_PATH DOC "Python 3.8 or later")
execute_process(COMMAND "${ULPZERO_PYTHON}" -c "import sys; sys.exit(sys.version_info < (3, 8))"
  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
if(failed)
  ulpzero_go_without("C API" "ULPZERO_PYTHON is no Python 3.8 or later" ULPZERO_C ULPZERO_FORTRAN)
endif()

set(generated "${PROJECT_BINARY_DIR}/bindings")
execute_process(
  COMMAND "${ULPZERO_PYTHON}" -B "${PROJECT_SOURCE_DIR}/bindings/generator/generate.py"
    "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}"
  OUTPUT_VARIABLE described COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${described} ${generator_sources})
ulpzero_expose_rooms("${PROJECT_BINARY_DIR}/private" bindings)

ulpzero_glob(c_sources bindings/c)
ulpzero_add_objects(ulpzero ulpzero.c host ulpzero_library_settings
  ${c_sources} "${generated}/c_operators.cpp" "${generated}/c_math.cpp")

# The same library, without the flags that a C++ caller needs.
add_library(ulpzero_c INTERFACE)
add_library(ulpzero::c ALIAS ulpzero_c)
set_target_properties(ulpzero_c PROPERTIES EXPORT_NAME c)
target_link_libraries(ulpzero_c INTERFACE $<LINK_ONLY:ulpzero>)
target_include_directories(ulpzero_c INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")

if(ULPZERO_FORTRAN STREQUAL "OFF")
  ulpzero_go_without("Fortran module" "ULPZERO_FORTRAN is OFF")
endif()
# A language must be enabled in the highest folder that uses it, so a parent has to do that itself.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_Fortran_COMPILER)
  unset(CMAKE_Fortran_COMPILER CACHE)  # One may have been installed since the last look.
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(PROJECT_IS_TOP_LEVEL AND CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()
if(NOT CMAKE_Fortran_COMPILER_LOADED)
  ulpzero_go_without("Fortran module" "no Fortran compiler is enabled" ULPZERO_FORTRAN)
endif()
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  if(CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 12)
    ulpzero_go_without("Fortran module" "gfortran is older than 12" ULPZERO_FORTRAN)
  endif()
elseif(NOT ULPZERO_FORTRAN)
  ulpzero_go_without("Fortran module" "only gfortran is tested; ULPZERO_FORTRAN=ON tries another")
endif()

# Descriptors are laid out as this header of the Fortran compiler says. It is copied, because the
# headers beside it would confuse another C++ compiler.
get_filename_component(fortran_bin "${CMAKE_Fortran_COMPILER}" DIRECTORY)
find_file(ULPZERO_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h REQUIRED
  PATHS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} "${fortran_bin}/.."
  PATH_SUFFIXES include include/flang NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
configure_file("${ULPZERO_FORTRAN_BINDING_HEADER}" "${generated}/system/ISO_Fortran_binding.h"
  COPYONLY)

add_library(ulpzero_fortran "${generated}/ulpzero.f90")
add_library(ulpzero::fortran ALIAS ulpzero_fortran)
target_link_libraries(ulpzero_fortran PRIVATE ulpzero_c)
target_include_directories(ulpzero_fortran INTERFACE "$<BUILD_INTERFACE:${generated}/modules>")
set_target_properties(ulpzero_fortran PROPERTIES
  EXPORT_NAME fortran
  Fortran_MODULE_DIRECTORY "${generated}/modules"
  POSITION_INDEPENDENT_CODE ON)
ulpzero_glob(fortran_sources bindings/fortran)
ulpzero_target_sources(ulpzero_fortran
  SOURCES ${fortran_sources} "${generated}/fortran_operators.cpp")
target_include_directories(ulpzero_fortran.host SYSTEM PRIVATE "${generated}/system")
