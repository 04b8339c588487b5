cmake_minimum_required(VERSION 3.22)
project(aivsim VERSION 0.1.0 DESCRIPTION "A cycle-approximate simulator of the Ascend vector core" LANGUAGES CXX)

option(AIVSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AIVSIM_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(AIVSIM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
elseif(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  include(cmake/sanitize.cmake)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)

include(cmake/systemc.cmake)
include(cmake/layers.cmake)

# The simulator and the dialects' compiled parts. The command and users' programs both link it.
add_library(aivsim_library SHARED)
set_target_properties(aivsim_library PROPERTIES OUTPUT_NAME aivsim)
target_link_options(aivsim_library PRIVATE -Wl,-Bsymbolic-functions)

add_subdirectory(isa)
add_subdirectory(kernels)
add_subdirectory(sim)

include(cmake/install.cmake)

if(AIVSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
