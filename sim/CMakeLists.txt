foreach(layer config events timing checks machine report runtime tensors jobs cli)
  add_subdirectory(${layer})
endforeach()
