# As the vendor's examples write it: a kernel in a static library, inside a shared one, under a host program.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-3510 CACHE STRING "NPU architecture")
find_package(ASC REQUIRED)
project(sample LANGUAGES ASC CXX)

add_library(kernel STATIC kernel.asc)
target_compile_options(kernel PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-dc --cce-auto-sync=off>)
add_library(launcher SHARED launcher.asc)
target_link_libraries(launcher PRIVATE kernel tiling_api register platform m)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE launcher ascendcl)
