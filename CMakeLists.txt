cmake_minimum_required(VERSION 3.22)
project(aivsim VERSION 0.1.0 DESCRIPTION "A cycle-approximate simulator of the Ascend vector core" LANGUAGES CXX)

option(AIVSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AIVSIM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(Boost 1.74 REQUIRED COMPONENTS context program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

include(cmake/layers.cmake)

# The simulator and the dialects' compiled parts. The command and users' programs both link it.
add_library(aivsim_library SHARED)
set_target_properties(aivsim_library PROPERTIES OUTPUT_NAME aivsim)
target_link_options(aivsim_library PRIVATE -Wl,-Bsymbolic-functions)

add_subdirectory(isa)
add_subdirectory(kernels)
add_subdirectory(sim)

# The build folder is laid out like an installed tree.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/aivsim ${PROJECT_BINARY_DIR}/share/aivsim)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/isa ${PROJECT_BINARY_DIR}/include/aivsim/isa SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs/chips ${PROJECT_BINARY_DIR}/share/aivsim/chips SYMBOLIC)

if(AIVSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
