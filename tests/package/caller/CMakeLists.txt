# A user's project in C or Fortran alone.
cmake_minimum_required(VERSION 4.4)
project(caller LANGUAGES ${LANGUAGE})

string(TOLOWER ${LANGUAGE} binding)
find_package(ulpzero REQUIRED COMPONENTS ${binding})

add_executable(caller "${SOURCE}")
target_link_libraries(caller PRIVATE ulpzero::${binding})
