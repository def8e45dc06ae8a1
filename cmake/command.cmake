# The ulpzero command, and ulpzero_tools: the conformance suite and the benchmark that it runs.

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(CLI11 CONFIG QUIET)
find_package(nlohmann_json CONFIG QUIET)
find_path(ULPZERO_XXHASH_INCLUDE_DIR xxhash.h)
find_path(ULPZERO_BOOST_INCLUDE_DIR boost/property_tree/xml_parser.hpp)
if(NOT (OpenMP_FOUND AND CLI11_FOUND AND nlohmann_json_FOUND AND ULPZERO_XXHASH_INCLUDE_DIR
        AND ULPZERO_BOOST_INCLUDE_DIR))
  message(FATAL_ERROR "The command needs OpenMP, CLI11, nlohmann-json, xxHash and Boost's headers "
    "(in Debian: libcli11-dev nlohmann-json3-dev libxxhash-dev libboost-dev). For the library "
    "alone, configure with -DULPZERO_BUILD_COMMAND=OFF -DULPZERO_BUILD_TESTS=OFF.")
endif()

set(tools_include_dir "${PROJECT_BINARY_DIR}/tools")
ulpzero_expose_rooms("${tools_include_dir}" tests perf cli)

# The command carries the stored digests, so it needs no checkout to check them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tests/conformance/digests.tsv)
file(READ tests/conformance/digests.tsv digests)
file(CONFIGURE OUTPUT "${tools_include_dir}/ulpzero/digests.inc" CONTENT "R\"tsv(@digests@)tsv\"\n"
  @ONLY)

add_library(ulpzero_tool_settings INTERFACE)
target_include_directories(ulpzero_tool_settings INTERFACE "${tools_include_dir}")
target_include_directories(ulpzero_tool_settings SYSTEM INTERFACE "${ULPZERO_XXHASH_INCLUDE_DIR}")
target_compile_definitions(ulpzero_tool_settings INTERFACE XXH_INLINE_ALL)
# Given bare, CMake would merge the flag with the second half of Kokkos's `-Xcompiler -fopenmp`.
target_compile_options(ulpzero_tool_settings INTERFACE "SHELL:${OpenMP_CXX_FLAGS}")
target_link_libraries(ulpzero_tool_settings INTERFACE
  CLI11::CLI11 nlohmann_json::nlohmann_json $<LINK_ONLY:OpenMP::OpenMP_CXX>)

ulpzero_glob(tools_sources tests/conformance perf)
list(FILTER tools_sources EXCLUDE REGEX "/perf/peers/[^/]+$")
add_library(ulpzero_tools STATIC)
target_link_libraries(ulpzero_tools PUBLIC ulpzero ulpzero_tool_settings)
ulpzero_target_sources(ulpzero_tools SOURCES ${tools_sources} USES ulpzero_tool_settings)
ulpzero_compile_by_folder(ulpzero_tools.host)

ulpzero_glob(command_sources cli)
add_executable(ulpzero_command)
set_target_properties(ulpzero_command PROPERTIES OUTPUT_NAME ulpzero)
target_link_libraries(ulpzero_command PRIVATE ulpzero_tools)
ulpzero_target_sources(ulpzero_command SOURCES ${command_sources} USES ulpzero_tool_settings)
ulpzero_compile_by_folder(ulpzero_command.host)
target_include_directories(ulpzero_command.host SYSTEM PRIVATE "${ULPZERO_BOOST_INCLUDE_DIR}")
if(NOT ULPZERO_NEVER_RUN)
  # It parses and prints. At -O3 the templates of its libraries take twice as long to compile.
  target_compile_options(ulpzero_command.host PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
