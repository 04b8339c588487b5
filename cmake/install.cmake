# The installed tree, which can be moved. The build folder is laid out like it, with links in place of copies.
# libaivsim finds the rest from its own place, so the folders' names are fixed, `lib` included.

# aivsim_provide(SOURCE DESTINATION [OPTIONS OF install(DIRECTORY)...])
function(aivsim_provide source destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
  if(NOT AIVSIM_INSTALL)
    return()
  elseif(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${source})
    install(DIRECTORY ${source}/ DESTINATION ${destination} ${ARGN})
  else()
    install(FILES ${source} DESTINATION ${parent})
  endif()
endfunction()

aivsim_provide(isa include/aivsim/isa FILES_MATCHING PATTERN *.h PATTERN *.hpp PATTERN semantics EXCLUDE)
aivsim_provide(sim/embed/include/aivsim/accelerator.h include/aivsim/accelerator.h)
aivsim_provide(configs/chips share/aivsim/chips)
aivsim_provide(schemas share/aivsim/schemas)
# Reports show the source of the built-in kernels.
aivsim_provide(kernels share/aivsim/kernels FILES_MATCHING PATTERN *.h PATTERN *.cpp)

# For a project that has this one as a subdirectory.
add_executable(aivsim::aivsim ALIAS aivsim)
add_library(aivsim::library ALIAS aivsim_library)
include(cmake/package/aivsimFunctions.cmake)
aivsim_define_interfaces(${PROJECT_BINARY_DIR} "${systemc_definitions}")

if(NOT AIVSIM_INSTALL)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/package)
set(manual ${PROJECT_BINARY_DIR}/aivsim.1)
set(chip_schema ${PROJECT_BINARY_DIR}/chip.schema.json)
# Installing writes these. After `sudo cmake --install` they are root's: the folder's owner can only remove them.
install(CODE "file(REMOVE \"${manual}\" \"${chip_schema}\" \"${PROJECT_BINARY_DIR}/install_manifest.txt\")")

set_target_properties(aivsim PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(aivsim_library PROPERTIES EXPORT_NAME library)
install(TARGETS aivsim aivsim_library EXPORT aivsim RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/aivsim/toolkit DESTINATION share/aivsim)
install(DIRECTORY configs/ DESTINATION share/aivsim/jobs FILES_MATCHING PATTERN *.json PATTERN chips EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/aivsim)
# The installed README lies among the pages that it links to.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS README.md)
file(READ README.md readme)
string(REPLACE "](docs/" "](" readme "${readme}")
file(CONFIGURE OUTPUT ${package}/README.md CONTENT "@readme@" @ONLY)
install(FILES ${package}/README.md CHANGELOG.md DESTINATION share/doc/aivsim)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME aivsim)

if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "include(\"${PROJECT_SOURCE_DIR}/packaging/manual.cmake\")
                aivsim_write_manual(\"$<TARGET_FILE:aivsim>\" \"${manual}\")")
  install(FILES ${manual} DESTINATION share/man/man1)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:aivsim>\" schema chip OUTPUT_FILE \"${chip_schema}\"
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${chip_schema} DESTINATION share/aivsim/schemas)
endif()

include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/package/aivsimConfig.cmake.in ${package}/aivsimConfig.cmake
                              INSTALL_DESTINATION lib/cmake/aivsim)
write_basic_package_version_file(${package}/aivsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package}/aivsimConfig.cmake ${package}/aivsimConfigVersion.cmake cmake/package/aivsimFunctions.cmake
        DESTINATION lib/cmake/aivsim)
install(EXPORT aivsim NAMESPACE aivsim:: FILE aivsimTargets.cmake DESTINATION lib/cmake/aivsim)

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/debian.cmake)
endif()
