# A user's project. It takes ulpzero from a git URL if it is given one, and else finds it installed.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Kokkos REQUIRED)
  include(FetchContent)
  FetchContent_Declare(ulpzero GIT_REPOSITORY "${GIT_URL}" GIT_TAG main ${FETCH_OPTIONS})
  FetchContent_MakeAvailable(ulpzero)
else()
  find_package(ulpzero 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_compile_options(consumer PRIVATE ${FLAGS})
target_link_options(consumer PRIVATE ${FLAGS})
target_link_libraries(consumer PRIVATE ulpzero::ulpzero)

enable_testing()
install(TARGETS consumer)
