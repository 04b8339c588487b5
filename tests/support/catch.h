// Debian 12 has Catch2 2; later systems have Catch2 3.
#pragma once

#if AIVSIM_CATCH_VERSION >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif
