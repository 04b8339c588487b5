# A kernel for each published timing. The guard test runs a few; scripts/accuracy runs them all through aivsim_measure.
add_library(aivsim_measured STATIC measure.cpp tiles.cpp bank_kernels.cpp chain_kernels.cpp flagged_kernels.cpp
                                   nest_kernels.cpp queued_kernels.cpp)
target_link_libraries(aivsim_measured PUBLIC aivsim_options aivsim_library PRIVATE aivsim_dialects)
target_compile_options(aivsim_measured PRIVATE -O1)
target_link_libraries(test_accuracy PRIVATE aivsim_measured)

add_executable(aivsim_measure main.cpp)
target_link_libraries(aivsim_measure PRIVATE aivsim_measured Boost::program_options)
