# `cpack` in the build folder makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The aivsim project" CACHE STRING "The Debian package's maintainer")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "One run of an unmodified kernel gives its values, its cycles and its hazards.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Kernels are compiled when they are run. AI CPU kernels include Eigen.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12), binutils, libeigen3-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, libsystemc-dev, pkg-config")
include(CPack)
