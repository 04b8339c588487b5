execute_process(COMMAND "${CMAKE_ASC_COMPILER}" cc --version RESULT_VARIABLE aivsim_status
                OUTPUT_VARIABLE aivsim_version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT aivsim_status EQUAL 0)
  message(FATAL_ERROR "${CMAKE_ASC_COMPILER} does not run: ${aivsim_status}")
endif()
message(STATUS "The ASC compiler is ${aivsim_version}")
set(CMAKE_ASC_COMPILER_WORKS TRUE CACHE INTERNAL "")
