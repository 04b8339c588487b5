# The build type Sanitize: AddressSanitizer, UBSan and coverage for libFuzzer.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "The build type Sanitize needs Clang; use the preset 'sanitize'")
endif()
set(CMAKE_CXX_FLAGS_SANITIZE
    "-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all")

# libaivsim and the kernels that it loads share one runtime.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET runtime PARENT_PATH runtime_folder)
set(runtime_options -shared-libsan -Wl,-rpath,${runtime_folder})
add_link_options(${runtime_options})
# -fsanitize=fuzzer would put libstdc++ ahead of that runtime, which must be first.
set(fuzzer_library ${runtime_folder}/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)

# Programs that the tests compile need the runtime too. Some of them crash on purpose, which aivsim must see first.
# A kernel that is stopped is never unwound, so what its stack owned is leaked.
list(JOIN runtime_options " " runtime_options)
set(sanitizer_environment
    "CXX=${CMAKE_CXX_COMPILER} -fsanitize=address ${runtime_options} -Wno-unused-command-line-argument"
    ASAN_OPTIONS=detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1
    UBSAN_OPTIONS=print_stacktrace=1)
