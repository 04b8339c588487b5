# Each source folder is a layer: a target that names the layers it may use. Its headers are checked against that list
# when the project is configured.

add_library(aivsim_options INTERFACE)
target_include_directories(aivsim_options INTERFACE ${PROJECT_SOURCE_DIR})
# Without contraction, floating-point results are the same on every host.
target_compile_options(aivsim_options INTERFACE -Wall -Wextra $<$<BOOL:${AIVSIM_WERROR}>:-Werror> -ffp-contract=off
                                                -fno-strict-aliasing -fno-semantic-interposition)
# Clang blames std::stable_sort's callers for a deprecated call inside libstdc++ 12.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(aivsim_options INTERFACE -Wno-deprecated-declarations)
endif()

function(aivsim_check_includes folder allowed)
  file(GLOB_RECURSE files ${folder}/*.h ${folder}/*.hpp ${folder}/*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"(isa|sim)/")
    foreach(line IN LISTS includes)
      string(REGEX MATCH "\"(isa|sim)/([a-z]+)/" match "${line}")
      if(NOT CMAKE_MATCH_2 IN_LIST allowed)
        message(FATAL_ERROR "${file} may use only the layers ${allowed}, but has ${line}")
      endif()
    endforeach()
  endforeach()
endfunction()

# aivsim_layer([USES layers...] [LIBRARIES targets...] [STANDALONE])
# Makes the targets aivsim_FOLDER_headers and, of the current folder's sources, aivsim_FOLDER. These go into libaivsim
# unless the layer is STANDALONE.
# A dialect's headers under the vendor's names are in its include/ folder.
function(aivsim_layer)
  cmake_parse_arguments(PARSE_ARGV 0 layer STANDALONE "" "USES;LIBRARIES")
  set(folder ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET folder FILENAME name)
  aivsim_check_includes(${folder} "${name};${layer_USES}")
  list(TRANSFORM layer_USES REPLACE ".+" "aivsim_\\0_headers")

  add_library(aivsim_${name}_headers INTERFACE)
  target_link_libraries(aivsim_${name}_headers INTERFACE aivsim_options ${layer_USES} ${layer_LIBRARIES})
  if(EXISTS ${folder}/include)
    target_include_directories(aivsim_${name}_headers INTERFACE ${folder}/include)
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_library(aivsim_${name} OBJECT ${sources})
    target_link_libraries(aivsim_${name} PUBLIC aivsim_${name}_headers)
    if(NOT layer_STANDALONE)
      target_link_libraries(aivsim_library PRIVATE aivsim_${name})
    endif()
  endif()
endfunction()
