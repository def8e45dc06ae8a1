# What a given Kokkos::kokkos is. The installed package asks this of its user's Kokkos too.

# Reads KokkosCore_config.h, the one record that every Kokkos has, installed or not. Sets
# kokkos_version, kokkos_features (the names after KOKKOS_ENABLE_) and kokkos_include_dirs.
function(ulpzero_inspect_kokkos)
  set(dirs "")
  foreach(target Kokkos::kokkos Kokkos::kokkoscore)
    if(TARGET ${target})
      get_target_property(target_dirs ${target} INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND dirs ${target_dirs})
    endif()
  endforeach()
  list(TRANSFORM dirs REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  find_file(ulpzero_kokkos_config KokkosCore_config.h PATHS ${dirs}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)

  file(STRINGS "${ulpzero_kokkos_config}" features REGEX "^#define KOKKOS_ENABLE_")
  list(TRANSFORM features REPLACE "^#define KOKKOS_ENABLE_([A-Z0-9_]+).*" "\\1")
  file(STRINGS "${ulpzero_kokkos_config}" number REGEX "^#define KOKKOS_VERSION ")
  string(REGEX REPLACE ".* ([0-9]+)([0-9][0-9])([0-9][0-9])$" "\\1.\\2.\\3" version "${number}")
  string(REGEX REPLACE "\\.0([0-9])" ".\\1" version "${version}")

  set(kokkos_version "${version}" PARENT_SCOPE)
  set(kokkos_features "${features}" PARENT_SCOPE)
  set(kokkos_include_dirs "${dirs}" PARENT_SCOPE)
endfunction()
