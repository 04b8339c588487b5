foreach(layer config events timing checks machine report runtime cli)
  add_subdirectory(${layer})
endforeach()
