# What find_package(ASC) gives a project. This folder is PREFIX/share/aivsim/toolkit/cmake, where CMake looks only when
# told to, so that it never shadows a real toolkit.
get_filename_component(AIVSIM_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# For host files and targets that the project's own C++ compiler builds.
include_directories(SYSTEM "${AIVSIM_PREFIX}/include/aivsim" "${AIVSIM_PREFIX}/include/aivsim/isa/acl/include"
                    "${AIVSIM_PREFIX}/include/aivsim/isa/ascendc/include")
link_directories("${AIVSIM_PREFIX}/share/aivsim/toolkit/lib64")
link_libraries("${AIVSIM_PREFIX}/lib/libaivsim.so")
