# Finds sources, and sends each to the compiler that its suffix names:
#
#   *.kokkos.cpp   includes Kokkos, so it goes through Kokkos's compiler
#   *.kernels.cpp  is compiled for the host and, if the build has a device, again for that
#   *.cpp          is plain host C++

# Sets `result` to every source in or below the folders in the remaining arguments.
function(ulpzero_glob result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the remaining arguments for `target` in the object library `objects`. `compiler` is
# host or kokkos.
function(ulpzero_add_objects target objects compiler uses)
  if(NOT ARGN)
    return()
  endif()
  add_library(${objects} OBJECT ${ARGN})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(${objects} PRIVATE ulpzero_headers ${uses})
  target_include_directories(${objects} PRIVATE "${PROJECT_BINARY_DIR}/private")
  # One SHELL: group, because CMake would drop a lone flag that a parent had already given.
  list(JOIN ${compiler}_flags " " flags)
  target_compile_options(${objects} PRIVATE ${warning_flags} "SHELL:${flags}")
  set_target_properties(${objects} PROPERTIES
    CXX_STANDARD ${${compiler}_standard}
    CXX_STANDARD_REQUIRED ON
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    UNITY_BUILD OFF)
  if(compiler STREQUAL "kokkos")
    target_link_libraries(${objects} PRIVATE Kokkos::kokkos)
    set_target_properties(${objects} PROPERTIES CXX_COMPILER_LAUNCHER "${kokkos_launcher}")
    if(kokkos_linkage STREQUAL "SHARED_LIBRARY")
      # Kokkos keeps state in inline variables. Hidden, ours would be copies that it never set.
      set_target_properties(${objects} PROPERTIES CXX_VISIBILITY_PRESET default)
    endif()
  endif()
endfunction()

# Makes one translation unit of each folder's kernels, and one of its other sources, so their private
# names must differ. Most sources take less time than the headers that they read.
function(ulpzero_compile_by_folder objects)
  if(NOT TARGET ${objects})
    return()
  endif()
  set_target_properties(${objects} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${objects} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(source MATCHES "\\.kernels\\.cpp$")
      string(APPEND group _kernels)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# ulpzero_target_sources(<target> [SOURCES <file>...] [KOKKOS_SOURCES <file>...] [USES <target>...])
#
# KOKKOS_SOURCES include Kokkos whatever their suffix. The sources are compiled with the usage
# requirements of USES; linking those is left to the caller.
function(ulpzero_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KOKKOS_SOURCES;USES")
  set(host "")
  set(kokkos ${arg_KOKKOS_SOURCES})
  set(device "")
  foreach(source IN LISTS arg_SOURCES)
    if(source MATCHES "\\.kokkos\\.cpp$")
      list(APPEND kokkos "${source}")
    else()
      list(APPEND host "${source}")
    endif()
    if(source MATCHES "\\.kernels\\.cpp$" AND NOT ULPZERO_BACKEND STREQUAL "cpu")
      list(APPEND device "${source}")
    endif()
  endforeach()

  set(device_compiler kokkos)
  if(ULPZERO_BACKEND STREQUAL "emulated")
    set(device_compiler host)
  endif()
  ulpzero_add_objects(${target} ${target}.host host "${arg_USES}" ${host})
  ulpzero_add_objects(${target} ${target}.kokkos kokkos "${arg_USES}" ${kokkos})
  ulpzero_add_objects(${target} ${target}.device ${device_compiler} "${arg_USES}" ${device})
  if(device)
    target_compile_definitions(${target}.device PRIVATE ULPZERO_DEVICE_SIDE)
  endif()

  list(JOIN link_flags " " flags)
  target_link_options(${target} PRIVATE "SHELL:${flags}")
  set_target_properties(${target} PROPERTIES
    LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(ULPZERO_BACKEND STREQUAL "cuda")
    # A program copied to another machine then finds a toolkit in the usual place.
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH /usr/local/cuda/lib64)
  endif()
endfunction()
