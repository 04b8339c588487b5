# SystemC's headers refuse to link unless told the C++ standard that its library was built for, which differs between
# distributions. One of the library's symbols names it.
list(FILTER SystemC_LINK_LIBRARIES INCLUDE REGEX "systemc[^/]*$")
file(STRINGS "${SystemC_LINK_LIBRARIES}" version_symbol REGEX "sc_api_version_[0-9_]+cxx[0-9]+L" LIMIT_COUNT 1)
set(systemc_definitions "")
if(version_symbol MATCHES "cxx([0-9]+L)")
  set(systemc_definitions SC_CPLUSPLUS=${CMAKE_MATCH_1})
endif()
