aivsim_layer(USES core semantics config events timing checks machine report explain)

# What users' sources are compiled with. AI CPU kernels include Eigen.
find_path(EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
set_property(SOURCE toolchain.cpp PROPERTY COMPILE_DEFINITIONS AIVSIM_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
                                                               AIVSIM_EIGEN_FOLDER="${EIGEN_INCLUDE_DIR}")
include(${PROJECT_SOURCE_DIR}/cmake/toolkit.cmake)
