# CMake loads this and its neighbours, by their names, to enable the language.
set(CMAKE_ASC_COMPILER "${AIVSIM_PREFIX}/bin/aivsim")
set(CMAKE_ASC_COMPILER_ENV_VAR "")
find_program(CMAKE_AR ar REQUIRED)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
