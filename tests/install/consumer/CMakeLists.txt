# Uses all that the package offers.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(AIVSIM_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(aivsim GIT_REPOSITORY ${AIVSIM_REPOSITORY} GIT_TAG HEAD)
  FetchContent_MakeAvailable(aivsim)
else()
  find_package(aivsim 0.1 REQUIRED COMPONENTS systemc)
endif()

enable_testing()
aivsim_add_cycle_tests(cycles JOBS twice.json)

add_executable(busy_platform busy_platform.cpp)
target_link_libraries(busy_platform PRIVATE aivsim::systemc)
aivsim_target_kernels(busy_platform SOURCES twice.asc)
add_test(NAME busy_platform COMMAND busy_platform)

# A target with nothing but a kernel's file, and each form of a relative include folder.
add_executable(program)
aivsim_target_kernels(program SOURCES program.asc OPTIONS -O0 -Iinclude -I .)
add_test(NAME program COMMAND program)
