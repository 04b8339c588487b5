aivsim_layer(STANDALONE USES core config events report runtime tensors jobs explore LIBRARIES Boost::program_options)

target_compile_definitions(aivsim_cli PRIVATE AIVSIM_VERSION="${PROJECT_VERSION}")

add_executable(aivsim)
target_link_libraries(aivsim PRIVATE aivsim_cli aivsim_explore aivsim_jobs aivsim_tensors aivsim_kernels)
