aivsim_layer(USES core semantics config events timing checks LIBRARIES Boost::context PkgConfig::SystemC)
target_compile_definitions(aivsim_machine_headers INTERFACE ${systemc_definitions})
