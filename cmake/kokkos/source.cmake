# Gets the source of Kokkos 3.4.01 from the distribution. Debian's binary package is Serial only,
# but its trilinos source package holds all of Kokkos.

# Downloads and unpacks it in `work`, leaving `work`/kokkos. apt runs with private state, so this
# needs no root and leaves the system's sources alone.
function(ulpzero_download_kokkos work)
  find_program(ulpzero_apt_get apt-get NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT ulpzero_apt_get)
    ulpzero_fail_without_kokkos("The fallback comes through apt-get, which this machine lacks.")
  endif()

  cmake_host_system_information(RESULT codename QUERY DISTRIB_VERSION_CODENAME)
  execute_process(
    COMMAND "${ulpzero_apt_get}" indextargets --no-release-info
            --format "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)" "Created-By: Packages"
    OUTPUT_VARIABLE indexes)
  string(REGEX MATCHALL "deb-src [^ ]+ (${codename}|stable|oldstable) (main|universe)\n"
    sources "${indexes}")
  list(REMOVE_DUPLICATES sources)
  file(WRITE "${work}/sources.list" ${sources} "")
  file(MAKE_DIRECTORY "${work}/lists/partial" "${work}/cache")

  set(apt "${ulpzero_apt_get}" -oAcquire::Retries=3
    "-oDir::Etc::SourceList=${work}/sources.list" -oDir::Etc::SourceParts=/dev/null
    "-oDir::State::Lists=${work}/lists" "-oDir::Cache=${work}/cache")
  # A third party's repository may have no sources. Only the download has to succeed.
  execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_VARIABLE update_errors)
  execute_process(COMMAND ${apt} source --download-only trilinos WORKING_DIRECTORY "${work}"
    OUTPUT_QUIET ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    ulpzero_fail_without_kokkos(
      "apt-get could not download the trilinos source package:\n${update_errors}${errors}")
  endif()
  file(GLOB archive "${work}/trilinos_13.2.0.orig.tar.*")
  if(NOT archive)
    ulpzero_fail_without_kokkos("This distribution's trilinos package is not version 13.2.0.")
  endif()

  ulpzero_fallback_step("${work}"
    tar --extract --file "${archive}" --strip-components=2 --wildcards --no-wildcards-match-slash
        --no-same-owner "*/packages/kokkos")
endfunction()

# Sets `result` to the pristine source tree in the cache, which is downloaded on first use.
function(ulpzero_kokkos_source result)
  set(source "${ULPZERO_CACHE_DIR}/kokkos-source")
  if(NOT EXISTS "${source}")
    file(LOCK "${source}.lock" GUARD FUNCTION)
  endif()
  if(NOT EXISTS "${source}")
    message(STATUS "ulpzero: downloading the distribution's Kokkos (166 MB, once)")
    ulpzero_fresh_work_dir(work "${source}")
    ulpzero_download_kokkos("${work}")
    file(RENAME "${work}/kokkos" "${source}")
    file(REMOVE_RECURSE "${work}")
  endif()
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
