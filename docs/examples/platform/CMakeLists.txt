cmake_minimum_required(VERSION 3.22)
project(platform LANGUAGES CXX)

find_package(aivsim REQUIRED COMPONENTS systemc)

add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE aivsim::systemc)
aivsim_target_kernels(platform SOURCES twice.asc OPTIONS --npu-arch=dav-2201)

enable_testing()
add_test(NAME platform COMMAND platform)
