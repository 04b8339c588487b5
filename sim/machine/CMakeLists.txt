aivsim_layer(USES core semantics config events timing checks LIBRARIES Boost::context PkgConfig::SystemC)
# Debian builds SystemC as C++17, and its headers refuse to link unless told so.
target_compile_definitions(aivsim_machine_headers INTERFACE SC_CPLUSPLUS=201703L)
