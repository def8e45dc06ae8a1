# `cpack` makes a tarball and, where Debian's tools are present, a .deb.

set(CPACK_GENERATOR TGZ)
find_program(ULPZERO_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(ULPZERO_DPKG_SHLIBDEPS)
if(ULPZERO_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
# `git archive` makes the source's. CPack's would take build/ along.
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/package/unused.cmake")

string(JOIN - CPACK_PACKAGE_FILE_NAME
  ulpzero ${PROJECT_VERSION} ${ULPZERO_BACKEND} ${CMAKE_SYSTEM_PROCESSOR} ${ULPZERO_CPU_ARCH})
set(CPACK_PACKAGE_CONTACT "The ulpzero maintainers" CACHE STRING "Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "The library for the ${ULPZERO_BACKEND} backend, with its headers.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler, cmake | pkgconf")

set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/cpack_checks.cmake")
set(CPACK_ULPZERO_CPU_ARCH "${ULPZERO_CPU_ARCH}")
if(NOT kokkos_fallback)
  set(CPACK_ULPZERO_KOKKOS_DIR "${Kokkos_DIR}")
endif()
include(CPack)
