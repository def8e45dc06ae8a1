# The include tree, and the target ulpzero_headers that gives it without Kokkos.

# Links the rooms in the remaining arguments into `root`, so that <ulpzero/ROOM/...> resolves
# without the repository's root on anyone's include path.
function(ulpzero_expose_rooms root)
  file(MAKE_DIRECTORY "${root}/ulpzero")
  foreach(room IN LISTS ARGN)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${room}" "${root}/ulpzero/${room}" SYMBOLIC)
  endforeach()
endfunction()

string(TOUPPER "${ULPZERO_BACKEND}" backend)
set(ULPZERO_BACKEND_${backend} ON)
configure_file(cmake/config.hpp.in include/ulpzero/config.hpp @ONLY)
configure_file(cmake/build_flags.hpp.in private/ulpzero/build_flags.hpp @ONLY)
ulpzero_expose_rooms("${PROJECT_BINARY_DIR}/include" core backends ops)

add_library(ulpzero_headers INTERFACE)
target_compile_features(ulpzero_headers INTERFACE cxx_std_20)
target_include_directories(ulpzero_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
