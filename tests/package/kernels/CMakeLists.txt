# A user's project with kernels of its own.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(ulpzero 0.1 REQUIRED COMPONENTS kernels)

add_executable(consumer main.cpp)
target_compile_options(consumer PRIVATE ${FLAGS})
target_link_libraries(consumer PRIVATE ulpzero::kernels)
