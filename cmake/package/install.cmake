# What `cmake --install` installs. Each part finds the others by a relative path, so the prefix may
# be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ulpzero")
set(private_dir "${CMAKE_INSTALL_LIBDIR}/ulpzero")

# The fallback exists only in this user's cache, so it travels with us, where it shadows no other.
set(bundled_kokkos_dir "${private_dir}/kokkos")
set(kokkos_is_bundled FALSE)
if(kokkos_fallback)
  set(kokkos_is_bundled TRUE)
  install(DIRECTORY "${kokkos_fallback}/" DESTINATION "${bundled_kokkos_dir}"
    USE_SOURCE_PERMISSIONS)
  install(FILES "${ULPZERO_CACHE_DIR}/kokkos-source/LICENSE" DESTINATION "${bundled_kokkos_dir}"
    OPTIONAL)
endif()

# Lets `target`, which is installed in the folder `home`, find its shared libraries.
function(ulpzero_set_install_rpath target home)
  set(rpath "")
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libraries "${home}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    string(JOIN / libraries $ORIGIN ${libraries})
    list(APPEND rpath "${libraries}")
    if(kokkos_fallback)
      list(APPEND rpath "${libraries}/ulpzero/kokkos/lib")
    endif()
  endif()
  if(NOT kokkos_fallback)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  elseif(TARGET CUDA::cudart)
    get_target_property(cudart CUDA::cudart LOCATION)
    cmake_path(GET cudart PARENT_PATH toolkit)
    list(APPEND rpath "${toolkit}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${rpath})
endfunction()

# A further argument names the export, for a library that not every user can link.
function(ulpzero_install_library target include_dir)
  string(JOIN - export ulpzero ${ARGN})
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  ulpzero_set_install_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
  install(TARGETS ${target} EXPORT ${export} INCLUDES DESTINATION "${include_dir}")
endfunction()

ulpzero_install_library(ulpzero "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS ulpzero_kernels EXPORT ulpzero)
set(c_is_built FALSE)
if(TARGET ulpzero_c)
  set(c_is_built TRUE)
  install(TARGETS ulpzero_c EXPORT ulpzero INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()
if(TARGET ulpzero_fortran)
  # A module is a compiler's binary, and Fortran compilers do not search /usr/include.
  ulpzero_install_library(ulpzero_fortran "${private_dir}/fortran")
  install(DIRECTORY "$<TARGET_PROPERTY:ulpzero_fortran,Fortran_MODULE_DIRECTORY>/"
    DESTINATION "${private_dir}/fortran")
endif()
if(TARGET ulpzero_mpi)
  ulpzero_install_library(ulpzero_mpi "${CMAKE_INSTALL_INCLUDEDIR}" mpi)
  if(TARGET ulpzero_mpi_c)
    install(TARGETS ulpzero_mpi_c EXPORT ulpzero-mpi)
  endif()
  if(TARGET ulpzero_mpi_fortran)
    ulpzero_install_library(ulpzero_mpi_fortran "${private_dir}/fortran" mpi)
  endif()
  install(EXPORT ulpzero-mpi FILE mpi-targets.cmake NAMESPACE ulpzero::
    DESTINATION "${package_dir}")
endif()
if(TARGET ulpzero_command)
  ulpzero_set_install_rpath(ulpzero_command "${CMAKE_INSTALL_FULL_BINDIR}")
  install(TARGETS ulpzero_command)
endif()

configure_file(cmake/package/headers.cmake.in package/headers.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/package/headers.cmake")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/ulpzero")

# Before 1.0, each minor version may break the interface.
write_basic_package_version_file(package/ulpzero-config-version.cmake
  COMPATIBILITY SameMinorVersion)
configure_package_config_file(cmake/package/ulpzero-config.cmake.in package/ulpzero-config.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS bundled_kokkos_dir
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(EXPORT ulpzero FILE ulpzero-targets.cmake NAMESPACE ulpzero:: DESTINATION "${package_dir}")
install(FILES cmake/kokkos/inspect.cmake DESTINATION "${package_dir}" RENAME inspect-kokkos.cmake)
install(FILES
  "${PROJECT_BINARY_DIR}/package/ulpzero-config.cmake"
  "${PROJECT_BINARY_DIR}/package/ulpzero-config-version.cmake"
  DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/cpack.cmake)
endif()
