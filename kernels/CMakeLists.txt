# The built-in kernels are compiled like a user's: against the dialect headers alone.
aivsim_check_includes(${CMAKE_CURRENT_SOURCE_DIR} core)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_kernels STATIC ${sources})
target_link_libraries(aivsim_kernels PUBLIC aivsim_options aivsim_library PRIVATE aivsim_dialects)
# Findings and traces name these sources from the top of the tree, wherever it was built.
target_compile_options(aivsim_kernels PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= -fmacro-prefix-map=../=)
