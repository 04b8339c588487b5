find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

aivsim_layer(USES core config events)
target_include_directories(aivsim_report SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(aivsim_report PUBLIC Boost::headers PkgConfig::xxHash)
