# Lays out share/aivsim/toolkit, which stands in for the vendor's toolkit when a user's project is built.
set(toolkit ${PROJECT_BINARY_DIR}/share/aivsim/toolkit)

file(GLOB package_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/asc/*)
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${toolkit}/cmake/${name} COPYONLY)
endforeach()

# Projects link these by name. libaivsim holds whatever aivsim has of them, so each is an empty archive.
foreach(library acl_rt ascendc_runtime ascendcl c_sec graph_base npu_drv platform register runtime runtime_camodel
                tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${library}.a CONTENT "!<arch>\n")
endforeach()
