find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

aivsim_layer(USES core config events)
target_include_directories(aivsim_report SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(aivsim_report PUBLIC Boost::headers PkgConfig::xxHash)

# The page's files become one string literal.
foreach(name page.css common.js verdict.js timeline.js charts.js source.js perfetto.js main.js page.html)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} text)
  cmake_path(GET name EXTENSION kind)
  string(APPEND page${kind} "${text}")
endforeach()
string(CONFIGURE "${page.html}" page @ONLY)
file(CONFIGURE OUTPUT page_template.inc CONTENT "R\"page(@page@)page\"" @ONLY)
target_include_directories(aivsim_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
