# A user's project on an installed ulpzero.
cmake_minimum_required(VERSION 4.4)
project(finder LANGUAGES CXX)

find_package(ulpzero ${WANTED} REQUIRED)
find_package(ulpzero REQUIRED)  # As another part of the project would.

add_executable(finder ../parent/main.cpp)
target_link_libraries(finder PRIVATE ulpzero::ulpzero)
