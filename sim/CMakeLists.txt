foreach(layer config events timing checks machine report explain runtime embed tensors jobs explore cli)
  add_subdirectory(${layer})
endforeach()
