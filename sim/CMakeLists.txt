foreach(layer config events timing checks machine report runtime tensors jobs explore cli)
  add_subdirectory(${layer})
endforeach()
