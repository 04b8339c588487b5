find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(aivsim_test_support STATIC ${support_sources})
target_link_libraries(aivsim_test_support PUBLIC aivsim_library aivsim_options Catch2::Catch2 fmt::fmt
                                                 nlohmann_json::nlohmann_json)
# Tests spend longer compiling than running.
target_compile_options(aivsim_test_support PUBLIC -O0)
target_compile_definitions(aivsim_test_support PUBLIC AIVSIM_CATCH_VERSION=${Catch2_VERSION_MAJOR})

# Each folder of *_test.cpp files is one program, test_FOLDER, run from the top of the source tree.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} ${sources})
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${folder} PRIVATE aivsim_test_support aivsim_kernels aivsim_dialects)
  add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${folder} PROPERTIES TIMEOUT 900)
endforeach()

target_link_libraries(test_jobs PRIVATE aivsim_tensors)
target_link_libraries(test_kernels PRIVATE aivsim_tensors)
# These run the command.
foreach(folder aicpu atvoss checks explore jobs programs pto reg report)
  add_dependencies(test_${folder} aivsim)
endforeach()

option(AIVSIM_BROWSER_TESTS "Test report.html; needs chromium, chromium-driver and python3-selenium" OFF)
if(AIVSIM_BROWSER_TESTS)
  add_test(NAME page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/page/page_test.py $<TARGET_FILE:aivsim>)
  set_tests_properties(page PROPERTIES TIMEOUT 900 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endif()

add_test(NAME cycles COMMAND aivsim check configs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_library(aivsim_fuzz_targets STATIC fuzz/instructions.cpp fuzz/parsers.cpp fuzz/random_kernel.cpp fuzz/registers.cpp)
target_link_libraries(aivsim_fuzz_targets PUBLIC aivsim_options aivsim_kernels PRIVATE aivsim_jobs aivsim_tensors)
target_link_libraries(test_fuzz PRIVATE aivsim_fuzz_targets)

add_test(NAME schemas COMMAND tests/schemas/schemas_test.py $<TARGET_FILE:aivsim>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME links COMMAND tests/manual/check_links.py README.md CHANGELOG.md docs traces
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME script_packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/packages_test)
add_test(NAME script_accuracy COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/accuracy_test.py $<TARGET_FILE:aivsim_measure>)

option(AIVSIM_PACKAGE_TESTS "Test the Debian package; needs dpkg-dev and file" OFF)
# Under AddressSanitizer, Debian's SystemC crashes in any program that has an SC_THREAD, as a platform does.
if(AIVSIM_INSTALL AND NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set(ways install fetch)
  if(AIVSIM_PACKAGE_TESTS)
    list(APPEND ways package)
  endif()
  foreach(way IN LISTS ways)
    add_test(NAME ${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/${way}_test ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND}
                                 ${CMAKE_CXX_COMPILER})
    # Installing writes to the build folder.
    set_tests_properties(${way} PROPERTIES TIMEOUT 900 RESOURCE_LOCK build_folder)
  endforeach()
endif()

add_executable(aivsim_bench bench/main.cpp bench/kernels.cpp bench/operations.cpp)
set_target_properties(aivsim_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(aivsim_bench PRIVATE aivsim_tensors aivsim_kernels aivsim_dialects)

add_subdirectory(accuracy)

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  foreach(target parse run_instructions)
    add_executable(fuzz_${target} fuzz/main.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE AIVSIM_FUZZ_TARGET=${target})
    target_link_libraries(fuzz_${target} PRIVATE aivsim_fuzz_targets ${fuzzer_library})
  endforeach()
  get_directory_property(tests TESTS)
  set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT ${sanitizer_environment})
endif()
