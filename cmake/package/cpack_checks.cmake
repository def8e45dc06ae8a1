# cpack runs this before each generator, to settle what a package needs of another machine.

if(CPACK_ULPZERO_CPU_ARCH STREQUAL "native")
  message(WARNING "This package may not run on another kind of CPU. For one that will travel, "
    "configure with a target such as -DULPZERO_CPU_ARCH=x86-64-v3.")
endif()

if(CPACK_GENERATOR STREQUAL "DEB" AND CPACK_ULPZERO_KOKKOS_DIR)
  execute_process(COMMAND dpkg-query --search "${CPACK_ULPZERO_KOKKOS_DIR}/KokkosConfig.cmake"
    OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([a-z0-9.+-]+)(:[a-z0-9]+)?: ")
    execute_process(
      COMMAND dpkg-query --show "--showformat=\${Package} (= \${Version})" ${CMAKE_MATCH_1}
      OUTPUT_VARIABLE kokkos COMMAND_ERROR_IS_FATAL ANY)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${kokkos}")
  else()
    message(WARNING "The .deb needs the Kokkos at ${CPACK_ULPZERO_KOKKOS_DIR}, which no Debian "
      "package provides. -DULPZERO_KOKKOS=fallback makes one that holds its own.")
  endif()
endif()
