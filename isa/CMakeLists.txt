add_subdirectory(core)
add_subdirectory(semantics)

add_library(aivsim_dialects INTERFACE)
foreach(dialect acl reg ascendc atvoss pto aicpu)
  add_subdirectory(${dialect})
  target_link_libraries(aivsim_dialects INTERFACE aivsim_${dialect}_headers)
endforeach()
